package dev.sassafras.benchmarks.rates.calls;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import java.util.List;
import java.util.stream.IntStream;

/** Updates four fields of each object of a list. */
public final class Updates {
    /** So many start differently, so checking a thousand steps takes no longer than one. */
    private static final int KINDS = 997;

    private final List<Particle> particles;
    private int steps;

    private static final class Particle {
        double x;
        double y;
        double vx;
        double vy;

        Particle(int i) {
            x = i % KINDS;
            y = i % KINDS % 77;
            vx = 1;
            vy = i % KINDS % 5;
        }

        void move() {
            x += 0.01 * vx;
            y += 0.01 * vy;
            vx -= 0.01 * x;
            vy -= 0.01 * y;
        }

        boolean isAs(Particle other) {
            return x == other.x && y == other.y && vx == other.vx && vy == other.vy;
        }
    }

    private Updates(int n) {
        particles = Trades.listOf(n, Particle::new);
    }

    public static Timing inPlace(Device device, int n) {
        Updates updates = new Updates(n);
        return updates.checked(updates.time(device));
    }

    public static Timing kept(Device device, int n) {
        Updates updates = new Updates(n);
        Resident resident = device.keep(updates.particles);
        Timing timing = updates.time(device);
        resident.close();
        return updates.checked(timing);
    }

    private Timing time(Device device) {
        List<Particle> twins = Trades.listOf(particles.size(), Particle::new);
        return Timing.of(device, this::step, () -> twins.parallelStream().forEach(Particle::move));
    }

    private Object step(Device device) {
        steps++;
        return device.forEach(particles, Particle::move);
    }

    private Timing checked(Timing timing) {
        List<Particle> expected = Trades.listOf(KINDS, Particle::new);
        for (int step = 0; step < steps; step++) {
            expected.forEach(Particle::move);
        }
        Timing.requireEqual(
                true,
                IntStream.range(0, particles.size())
                        .allMatch(i -> particles.get(i).isAs(expected.get(i % KINDS))));
        return timing;
    }
}
