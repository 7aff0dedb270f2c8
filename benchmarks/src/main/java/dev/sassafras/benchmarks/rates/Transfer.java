package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Rate;
import java.util.Locale;
import java.util.stream.IntStream;

/** How fast a large array goes to the device and comes back with every element changed. */
final class Transfer implements Rate {
    private static final int LAUNCHES = 7;

    @Override
    public String measure(Device device, boolean small) {
        int n = small ? 1 << 20 : 1 << 28;
        float[] values = Noise.floats(n, 1);
        Launches launches = Launches.repeat(LAUNCHES, () -> device.forEach(n, i -> values[i] *= 2));

        float[] original = Noise.floats(n, 1);
        if (IntStream.range(0, n).parallel().anyMatch(i -> values[i] != original[i] * (1 << LAUNCHES))) {
            throw new IllegalStateException("The array came back wrong");
        }
        double gigabytes = (double) n * Float.BYTES / 1e9;
        return String.format(
                Locale.ROOT,
                "%d MiB of floats: %.1f GB/s up, %.1f GB/s down, %.1f ms in all",
                (long) n * Float.BYTES >> 20,
                gigabytes / launches.medianSeconds(LaunchStats::uploadTime),
                gigabytes / launches.medianSeconds(LaunchStats::downloadTime),
                1e3 * launches.medianSeconds(LaunchStats::totalTime));
    }
}
