package dev.sassafras.benchmarks.stencils;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** One step of a fluid on a torus, by the D2Q9 model. Each direction has a plane of its own. */
final class LatticeBoltzmann implements Benchmark {
    private static final int DIRECTIONS = 9;
    private static final int[] DX = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    private static final int[] DY = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    private static final float[] WEIGHTS = {4f / 9, 1f / 9, 1f / 9, 1f / 9, 1f / 9, 1f / 36, 1f / 36, 1f / 36, 1f / 36};
    private static final float RELAXATION = 1.2f;

    @Override
    public Problem create(boolean small) {
        int n = small ? 40 : 3000;
        float[] in = Noise.floats(DIRECTIONS * n * n, 1);
        float[] out = new float[DIRECTIONS * n * n];
        Output[] planes = new Output[DIRECTIONS];
        Arrays.setAll(planes, q -> new Output(n * n, i -> out[q * n * n + i]));
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    float[] f = new float[DIRECTIONS];
                    float density = 0;
                    float ux = 0;
                    float uy = 0;
                    for (int q = 0; q < DIRECTIONS; q++) {
                        f[q] = in[(q * n + (y - DY[q] + n) % n) * n + (x - DX[q] + n) % n];
                        density += f[q];
                        ux += DX[q] * f[q];
                        uy += DY[q] * f[q];
                    }
                    ux /= density;
                    uy /= density;
                    for (int q = 0; q < DIRECTIONS; q++) {
                        float along = 3 * (DX[q] * ux + DY[q] * uy);
                        float settled =
                                WEIGHTS[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
                        out[(q * n + y) * n + x] = f[q] + RELAXATION * (settled - f[q]);
                    }
                },
                planes);
    }
}
