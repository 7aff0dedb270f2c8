package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** How fast a large array comes from the device, goes there, and does both; beside copies of pinned memory. */
final class Transfer implements Rate {
    private static final int LAUNCHES = 7;

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        int n = small ? 1 << 20 : 1 << 28;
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
        if (wrong[0] != 0
                || IntStream.range(0, n).parallel().anyMatch(i -> values[i] != (float) (i + 1) * (1 << LAUNCHES))) {
            throw new IllegalStateException("The array came back wrong");
        }
        double gigabytes = (double) n * Float.BYTES / 1e9;
        double upRate = gigabytes / up.medianSeconds(LaunchStats::uploadTime);
        double downRate = gigabytes / down.medianSeconds(LaunchStats::downloadTime);
        String figures = String.format(
                Locale.ROOT,
                "%d MiB of floats: %.1f GB/s up, %.1f GB/s down; in all %.1f ms up, %.1f ms down, %.1f ms both ways",
                (long) n * Float.BYTES >> 20,
                upRate,
                downRate,
                1e3 * up.medianSeconds(LaunchStats::totalTime),
                1e3 * down.medianSeconds(LaunchStats::totalTime),
                1e3 * both.medianSeconds(LaunchStats::totalTime));
        Optional<Reference> reference = Reference.build(device, "Transfer");
        if (reference.isEmpty()) {
            return figures;
        }
        String[] pinned = reference.get().run().split(" ");
        return figures + "; up " + share(upRate, pinned[0]) + ", down " + share(downRate, pinned[1]);
    }

    private static String share(double rate, String reference) {
        double pinned = Double.parseDouble(reference);
        return String.format(Locale.ROOT, "%.0f%% of pinned memory's %.1f GB/s", 100 * rate / pinned, pinned);
    }
}
