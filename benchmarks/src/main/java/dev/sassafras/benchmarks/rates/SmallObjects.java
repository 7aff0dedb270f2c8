package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Rate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How fast a list of small objects goes to the device and comes back with every one changed, at two sizes. */
final class SmallObjects implements Rate {
    private static final int LAUNCHES = 7;

    private static final class Particle {
        long position;
        final long velocity;

        Particle(int velocity) {
            this.velocity = velocity;
        }
    }

    @Override
    public String measure(Device device, boolean small) {
        int n = small ? 20_000 : 10_000_000;
        Launches many = roundTrips(device, n);
        Launches fewer = roundTrips(device, n / 10);
        return String.format(
                Locale.ROOT,
                "%,d objects: %.1f million a second up, %.1f million down; %.0f ms in all, %.1f times that of a tenth;"
                        + " the first launch %.0f ms. New objects come down at %.1f million a second",
                n,
                n / many.medianSeconds(LaunchStats::uploadTime) / 1e6,
                n / many.medianSeconds(LaunchStats::downloadTime) / 1e6,
                1e3 * many.medianSeconds(LaunchStats::totalTime),
                many.medianSeconds(LaunchStats::totalTime) / fewer.medianSeconds(LaunchStats::totalTime),
                many.all().get(0).totalTime().toNanos() / 1e6,
                n / arrivals(device, n).medianSeconds(LaunchStats::downloadTime) / 1e6);
    }

    private static Launches arrivals(Device device, int n) {
        List<LaunchStats> launches = new ArrayList<>();
        for (int launch = 0; launch < 3; launch++) {
            List<Particle> made = device.withListener(launches::add).map(n, i -> new Particle(i));
            if (IntStream.range(0, n).anyMatch(i -> made.get(i).velocity != i)) {
                throw new IllegalStateException("The new objects came wrong");
            }
        }
        return new Launches(launches);
    }

    private static Launches roundTrips(Device device, int n) {
        List<Particle> particles =
                IntStream.rangeClosed(1, n).mapToObj(Particle::new).toList();
        Launches launches = Launches.repeat(LAUNCHES, () -> device.forEach(particles, p -> p.position += p.velocity));

        if (particles.stream().anyMatch(p -> p.position != LAUNCHES * p.velocity)) {
            throw new IllegalStateException("The objects came back wrong");
        }
        return launches;
    }
}
