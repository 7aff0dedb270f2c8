package dev.sassafras.benchmarks.products;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a matrix by the transpose of another. */
final class TransposedProduct implements Benchmark {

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
                            for (int k = 0; k < n; k++) {
                                sum += a[y * n + k] * b[x * n + k];
                            }
                            c[y * n + x] = sum;
                        },
                        Output.of(c))
                .sampledEvery(43);
    }
}
