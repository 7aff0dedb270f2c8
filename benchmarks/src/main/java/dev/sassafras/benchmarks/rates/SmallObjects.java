package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How fast a list of small objects goes to the device and comes back with every one changed. */
final class SmallObjects implements Rate {
    private static final int LAUNCHES = 3;

    private static final class Particle {
        long position;
        final long velocity;

        Particle(int velocity) {
            this.velocity = velocity;
        }
    }

    @Override
    public String measure(Device device, boolean small) {
        int n = small ? 10_000 : 10_000_000;
        List<Particle> particles =
                IntStream.rangeClosed(1, n).mapToObj(Particle::new).toList();
        Launches launches = Launches.repeat(LAUNCHES, () -> device.forEach(particles, p -> p.position += p.velocity));

        if (particles.stream().anyMatch(p -> p.position != LAUNCHES * p.velocity)) {
            throw new IllegalStateException("The objects came back wrong");
        }
        return String.format(
                Locale.ROOT,
                "%,d objects: %.1f million a second up, %.1f million down, %.0f ms in all",
                n,
                n / launches.medianSeconds(LaunchStats::uploadTime) / 1e6,
                n / launches.medianSeconds(LaunchStats::downloadTime) / 1e6,
                1e3 * launches.medianSeconds(LaunchStats::totalTime));
    }
}
