package dev.sassafras.benchmarks.products;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies the lower triangle of a matrix by another matrix. */
final class TriangularProduct implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 75 : 4096;
        float[] a = Noise.floats(n * n, 1);
        float[] b = Noise.floats(n * n, 2);
        float[] c = new float[n * n];
        return Problem.plane(
                        n,
                        n,
                        (x, y) -> {
                            float sum = 0;
                            for (int k = 0; k <= y; k++) {
                                sum += a[y * n + k] * b[k * n + x];
                            }
                            c[y * n + x] = sum;
                        },
                        Output.of(c))
                .sampledEvery(43);
    }
}
