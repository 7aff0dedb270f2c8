package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.Recording;
import dev.sassafras.Resident;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Whole warm calls over few elements, each beside a parallel stream or launches from C that do the same. */
final class SmallLaunches implements Rate {
    private static final int N = 16_000;
    private static final int CHAIN = 100;

    private interface Step {
        IndexKernel kernel(int[] from, int[] to, int number);
    }

    private static final class Knob {
        int value;
    }

    private final List<String> rows = new ArrayList<>();
    /** The first half are for the JIT. */
    private int calls;

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        calls = small ? 4 : 20_000;
        floats(device);
        doubles(device);
        int[] x = IntStream.range(0, N).toArray();
        LongSupplier stream = () -> IntStream.range(0, N)
                .parallel()
                .mapToLong(i -> (long) x[i] * x[i])
                .sum();
        LongSupplier launch = () -> device.reduceLong(N, 0, i -> (long) x[i] * x[i], Long::sum);
        long[] sums = new long[2];
        race("reduce", () -> sums[0] += launch.getAsLong(), () -> sums[1] += stream.getAsLong());
        try (Resident data = device.keep(x)) {
            race("reduce on kept data", () -> sums[0] += launch.getAsLong(), () -> sums[1] += stream.getAsLong());
            data.download();
        }
        require(sums[0] == sums[1], "reduce");
        chain(device);
        replay(device);
        return String.format(Locale.ROOT, "%,d elements. ", N) + String.join("; ", rows);
    }

    private void floats(Device device) {
        float[] x = new float[N];
        IntStream.range(0, N).forEach(i -> x[i] = i % 100 + 1);
        float[] y = new float[N];
        float[] expected = new float[N];
        race(
                "forEach on floats",
                () -> device.forEach(N, i -> y[i] += 0.5f * x[i]),
                () -> IntStream.range(0, N).parallel().forEach(i -> expected[i] += 0.5f * x[i]));
        require(Arrays.equals(expected, y), "forEach on floats");
    }

    private void doubles(Device device) {
        double[] x = IntStream.range(0, N).asDoubleStream().toArray();
        double[] y = new double[N];
        double[] expected = new double[N];
        race(
                "on doubles",
                () -> device.forEach(N, i -> y[i] += 0.5 * x[i]),
                () -> IntStream.range(0, N).parallel().forEach(i -> expected[i] += 0.5 * x[i]));
        require(Arrays.equals(expected, y), "forEach on doubles");
    }

    /** Each launch reads what the one before wrote, and captures a number of its own. */
    private void chain(Device device) throws IOException, InterruptedException {
        int[][] buffers = {IntStream.range(0, N).toArray(), new int[N]};
        int chains = Math.max(2, calls / 10);
        double micros;
        try (Resident data = device.keep(buffers)) {
            micros = medianMicros(chains, () -> {
                LaunchStats last = null;
                for (int step = 0; step < CHAIN; step++) {
                    int[] from = buffers[step % 2];
                    int[] to = buffers[1 - step % 2];
                    int added = step;
                    last = device.forEach(N, i -> to[i] = from[N - 1 - i] + added);
                }
                // This waits for the kernel.
                last.kernelTime();
            });
            data.download();
        }
        int added = chains * CHAIN * (CHAIN - 1) / 2;
        require(IntStream.range(0, N).allMatch(i -> buffers[0][i] == i + added), "the chain");
        String row =
                String.format(Locale.ROOT, "each of %d dependent launches on kept data %.2f us", CHAIN, micros / CHAIN);
        Optional<Reference> reference = Reference.build(device, "SmallLaunches");
        if (reference.isPresent()) {
            double fromC = Double.parseDouble(reference.get().run());
            row += String.format(Locale.ROOT, ", %.2f times C's %.2f", micros / CHAIN / fromC, fromC);
        }
        rows.add(row);
    }

    /** The same chain, recorded. The host changes what all its kernels add, in an array and then in a field. */
    private void replay(Device device) {
        int[] element = {0};
        Knob knob = new Knob();
        double still = replayMicros(device, (from, to, step) -> i -> to[i] = from[N - 1 - i] + step, () -> 0);
        double inArray = replayMicros(
                device, (from, to, step) -> i -> to[i] = from[N - 1 - i] + step + element[0], () -> element[0] ^= 1);
        double inField = replayMicros(
                device, (from, to, step) -> i -> to[i] = from[N - 1 - i] + step + knob.value, () -> knob.value ^= 1);
        rows.add(String.format(
                Locale.ROOT,
                "in a replay %.2f us, %.2f if all read an element that changes, %.2f a field",
                still,
                inArray,
                inField));
    }

    private double replayMicros(Device device, Step step, IntSupplier turn) {
        int[][] buffers = {IntStream.range(0, N).toArray(), new int[N]};
        int[] added = {0};
        double micros;
        try (Resident data = device.keep(buffers);
                Recording recording = device.record()) {
            for (int number = 0; number < CHAIN; number++) {
                recording.forEach(N, step.kernel(buffers[number % 2], buffers[1 - number % 2], number));
            }
            micros = medianMicros(Math.max(3, calls / 10), () -> {
                added[0] += CHAIN * (CHAIN - 1) / 2 + CHAIN * turn.getAsInt();
                recording.replay();
            });
            data.download();
        }
        require(IntStream.range(0, N).allMatch(i -> buffers[0][i] == i + added[0]), "the replay");
        return micros / CHAIN;
    }

    private void race(String name, Runnable launch, Runnable stream) {
        double onDevice = medianMicros(calls, launch);
        rows.add(String.format(Locale.ROOT, "%s %.1f us (stream %.1f)", name, onDevice, medianMicros(calls, stream)));
    }

    private static double medianMicros(int count, Runnable call) {
        long[] nanos = new long[count];
        for (int k = 0; k < count; k++) {
            long start = System.nanoTime();
            call.run();
            nanos[k] = System.nanoTime() - start;
        }
        Arrays.sort(nanos, count / 2, count);
        return nanos[count * 3 / 4] / 1e3;
    }

    private static void require(boolean isRight, String what) {
        if (!isRight) {
            throw new IllegalStateException("The device's answer is wrong for " + what);
        }
    }
}
