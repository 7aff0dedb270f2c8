package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.util.Locale;

/**
 * How fast a kernel makes objects that escape. Each thread builds a chain in an array of the host's, adds it up, and
 * leaves only the sum behind, so that few objects have to come back. The time includes that walk.
 */
final class Allocation implements Rate {
    private static final int LAUNCHES = 5;

    /** 32 bytes on a device, of which the header has 16. */
    private record Link(long value, Link next) {}

    @Override
    public String measure(Device device, boolean small) {
        int threads = small ? 1 << 10 : 1 << 18;
        int length = small ? 16 : 128;
        Link[] chains = new Link[threads];
        Launches launches = Launches.repeat(
                LAUNCHES,
                () -> device.forEach(threads, i -> {
                    chains[i] = null;
                    for (int k = 1; k < length; k++) {
                        chains[i] = new Link(i + k, chains[i]);
                    }
                    long sum = 0;
                    for (Link link = chains[i]; link != null; link = link.next()) {
                        sum += link.value();
                    }
                    chains[i] = new Link(sum, null);
                }));

        for (int i = 0; i < threads; i++) {
            if (!chains[i].equals(new Link((length - 1L) * i + length * (length - 1) / 2, null))) {
                throw new IllegalStateException("Thread " + i + " left " + chains[i]);
            }
        }
        long objects = (long) threads * length;
        double seconds = launches.medianSeconds(LaunchStats::kernelTime);
        return String.format(
                Locale.ROOT,
                "%,d objects of 32 bytes: %.2f billion a second, kernel %.2f ms, %.1f ms in all",
                objects,
                objects / seconds / 1e9,
                1e3 * seconds,
                1e3 * launches.medianSeconds(LaunchStats::totalTime));
    }
}
