package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** The pull of every body on every other. */
final class NBody implements Benchmark {
    private static final float SOFTENING = 0.01f;

    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 17;
        float[] x = Noise.floats(n, 1);
        float[] y = Noise.floats(n, 2);
        float[] z = Noise.floats(n, 3);
        float[] mass = Noise.floats(n, 4);
        float[] ax = new float[n];
        float[] ay = new float[n];
        float[] az = new float[n];
        return Problem.line(
                        n,
                        i -> {
                            float sumX = 0;
                            float sumY = 0;
                            float sumZ = 0;
                            for (int j = 0; j < n; j++) {
                                float dx = x[j] - x[i];
                                float dy = y[j] - y[i];
                                float dz = z[j] - z[i];
                                float inverse = 1 / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
                                float pull = mass[j] * inverse * inverse * inverse;
                                sumX += dx * pull;
                                sumY += dy * pull;
                                sumZ += dz * pull;
                            }
                            ax[i] = sumX;
                            ay[i] = sumY;
                            az[i] = sumZ;
                        },
                        Output.of(ax),
                        Output.of(ay),
                        Output.of(az))
                .sampledEvery(7);
    }
}
