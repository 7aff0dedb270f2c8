package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** How fast a large array or buffer comes from the device, goes there, and does both; beside copies of pinned memory. */
final class Transfer implements Rate {
    private static final int LAUNCHES = 7;

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        int n = small ? 1 << 20 : 1 << 28;
        Optional<Reference> reference = Reference.build(device, "Transfer");
        String[] pinned = reference.isEmpty() ? null : reference.get().run().split(" ");
        return ofArray(device, n, pinned) + "\n    " + ofBuffer(device, n, pinned);
    }

    private static String ofArray(Device device, int n, String[] pinned) {
        float[] values = new float[n];
        int[] wrong = new int[1];
        Launches down = Launches.repeat(LAUNCHES, () -> device.forEach(n, i -> values[i] = i + 1));
        Launches up = Launches.repeat(
                LAUNCHES,
                () -> device.forEach(n, i -> {
                    if (values[i] != (float) (i + 1)) {
                        wrong[0] = 1;
                    }
                }));
        Launches both = Launches.repeat(LAUNCHES, () -> device.forEach(n, i -> values[i] *= 2));
        requireRight(wrong[0] == 0, n, i -> values[i]);
        return describe("an array", n, up, down, both, pinned);
    }

    private static String ofBuffer(Device device, int n, String[] pinned) {
        FloatBuffer values = ByteBuffer.allocateDirect(n * Float.BYTES)
                .order(ByteOrder.nativeOrder())
                .asFloatBuffer();
        int[] wrong = new int[1];
        Launches down = Launches.repeat(LAUNCHES, () -> device.forEach(n, i -> values.put(i, i + 1)));
        Launches up = Launches.repeat(
                LAUNCHES,
                () -> device.forEach(n, i -> {
                    if (values.get(i) != (float) (i + 1)) {
                        wrong[0] = 1;
                    }
                }));
        Launches both = Launches.repeat(LAUNCHES, () -> device.forEach(n, i -> values.put(i, values.get(i) * 2)));
        requireRight(wrong[0] == 0, n, values::get);
        return describe("a direct buffer", n, up, down, both, pinned);
    }

    private static void requireRight(boolean wentUpRight, int n, IntToDoubleFunction values) {
        if (!wentUpRight
                || IntStream.range(0, n)
                        .parallel()
                        .anyMatch(i -> values.applyAsDouble(i) != (float) (i + 1) * (1 << LAUNCHES))) {
            throw new IllegalStateException("The floats came back wrong");
        }
    }

    /** @param pinned the rates up and down, or null */
    private static String describe(String holder, int n, Launches up, Launches down, Launches both, String[] pinned) {
        double gigabytes = (double) n * Float.BYTES / 1e9;
        double upRate = gigabytes / up.medianSeconds(LaunchStats::uploadTime);
        double downRate = gigabytes / down.medianSeconds(LaunchStats::downloadTime);
        String figures = String.format(
                Locale.ROOT,
                "%d MiB of floats in %s: %.1f GB/s up, %.1f GB/s down; in all %.1f ms up, %.1f ms down, %.1f ms both ways",
                (long) n * Float.BYTES >> 20,
                holder,
                upRate,
                downRate,
                1e3 * up.medianSeconds(LaunchStats::totalTime),
                1e3 * down.medianSeconds(LaunchStats::totalTime),
                1e3 * both.medianSeconds(LaunchStats::totalTime));
        return pinned == null
                ? figures
                : figures + "; up " + share(upRate, pinned[0]) + ", down " + share(downRate, pinned[1]);
    }

    private static String share(double rate, String reference) {
        double pinned = Double.parseDouble(reference);
        return String.format(Locale.ROOT, "%.0f%% of pinned memory's %.1f GB/s", 100 * rate / pinned, pinned);
    }
}
