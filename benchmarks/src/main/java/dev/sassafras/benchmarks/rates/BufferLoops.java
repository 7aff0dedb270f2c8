package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A kept matrix times a vector, with the matrix in an array and in each kind of buffer. */
final class BufferLoops implements Rate {
    private static final int LAUNCHES = 9;

    @Override
    public String measure(Device device, boolean small) {
        int n = small ? 256 : 8192;
        float[] array = new float[n * n];
        IntStream.range(0, n * n).parallel().forEach(k -> array[k] = k % 251 / 7f);
        float[] x = Arrays.copyOf(array, n);
        float[] y = new float[n];
        double inArray = millis(
                device,
                array,
                x,
                y,
                () -> device.forEach(n, row -> {
                    float sum = 0;
                    for (int k = 0; k < n; k++) {
                        sum += array[row * n + k] * x[k];
                    }
                    y[row] = sum;
                }));
        float[] expected = y.clone();

        String figures = String.format(Locale.ROOT, "kernels in ms: an array %.3f", inArray);
        for (ByteOrder order : new ByteOrder[] {ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN}) {
            ByteBuffer bytes = ByteBuffer.allocateDirect(n * n * Float.BYTES).order(order);
            FloatBuffer floats = bytes.asFloatBuffer().put(0, array);
            double inView = millis(
                    device,
                    floats,
                    x,
                    y,
                    () -> device.forEach(n, row -> {
                        float sum = 0;
                        for (int k = 0; k < n; k++) {
                            sum += floats.get(row * n + k) * x[k];
                        }
                        y[row] = sum;
                    }));
            boolean isRight = Arrays.equals(expected, y);
            double inBytes = millis(
                    device,
                    bytes,
                    x,
                    y,
                    () -> device.forEach(n, row -> {
                        float sum = 0;
                        for (int k = 0; k < n; k++) {
                            sum += bytes.getFloat((row * n + k) * Float.BYTES) * x[k];
                        }
                        y[row] = sum;
                    }));
            if (!isRight || !Arrays.equals(expected, y)) {
                throw new IllegalStateException("A buffer gave another product than the array");
            }
            figures += String.format(Locale.ROOT, "; %s: get %.3f, getFloat %.3f", order, inView, inBytes);
        }
        return figures;
    }

    private static double millis(Device device, Object matrix, float[] x, float[] y, Supplier<LaunchStats> launch) {
        Arrays.fill(y, 0);
        try (Resident kept = device.keep(matrix, x, y)) {
            double seconds = Launches.repeat(LAUNCHES, launch).medianSeconds(LaunchStats::kernelTime);
            kept.download(y);
            return 1e3 * seconds;
        }
    }
}
