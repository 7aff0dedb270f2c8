package dev.sassafras.benchmarks.objects;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** Moves each particle through one frame of 8 steps, in the pull of 4 wells. */
final class Particles implements Benchmark {
    private static final int STEPS = 8;
    private static final int WELLS = 4;
    private static final float TIME_STEP = 0.001f;

    private record Well(float x, float y, float z, float strength) {}

    private static final class Particle {
        float x;
        float y;
        float z;
        float vx;
        float vy;
        float vz;

        Particle(float x, float y, float z) {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        void fallTowards(Well well) {
            float dx = well.x() - x;
            float dy = well.y() - y;
            float dz = well.z() - z;
            float square = dx * dx + dy * dy + dz * dz + 0.01f;
            float pull = TIME_STEP * well.strength() / (square * (float) Math.sqrt(square));
            vx += dx * pull;
            vy += dy * pull;
            vz += dz * pull;
        }

        void step(Well[] wells) {
            for (Well well : wells) {
                fallTowards(well);
            }
            x += vx * TIME_STEP;
            y += vy * TIME_STEP;
            z += vz * TIME_STEP;
        }
    }

    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 1 << 22;
        float[] p = Noise.floats(3 * n, 1);
        float[] w = Noise.floats(4 * WELLS, 2);
        Particle[] particles = new Particle[n];
        Well[] wells = new Well[WELLS];
        Arrays.setAll(particles, i -> new Particle(p[3 * i], p[3 * i + 1], p[3 * i + 2]));
        Arrays.setAll(wells, i -> new Well(w[4 * i], w[4 * i + 1], w[4 * i + 2], w[4 * i + 3]));
        return Problem.line(
                n,
                i -> {
                    Particle particle = particles[i];
                    for (int step = 0; step < STEPS; step++) {
                        particle.step(wells);
                    }
                },
                new Output(6 * n, i -> {
                    Particle particle = particles[i / 6];
                    return switch (i % 6) {
                        case 0 -> particle.x;
                        case 1 -> particle.y;
                        case 2 -> particle.z;
                        case 3 -> particle.vx;
                        case 4 -> particle.vy;
                        default -> particle.vz;
                    };
                }));
    }
}
