package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** Multiplies two square matrices that are arrays of rows. Its twin's matrices are flat. */
final class NestedProduct implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 75 : 4096;
        float[][] a = rows(Noise.floats(n * n, 1), n);
        float[][] b = rows(Noise.floats(n * n, 2), n);
        float[][] c = new float[n][n];
        return Problem.plane(
                        n,
                        n,
                        (x, y) -> {
                            float sum = 0;
                            for (int k = 0; k < n; k++) {
                                sum += a[y][k] * b[k][x];
                            }
                            c[y][x] = sum;
                        },
                        new Output(n * n, i -> c[i / n][i % n]))
                .sampledEvery(43);
    }

    private static float[][] rows(float[] flat, int n) {
        float[][] rows = new float[n][];
        Arrays.setAll(rows, y -> Arrays.copyOfRange(flat, y * n, (y + 1) * n));
        return rows;
    }
}
