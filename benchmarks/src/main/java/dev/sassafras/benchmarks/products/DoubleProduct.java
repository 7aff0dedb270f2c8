package dev.sassafras.benchmarks.products;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies two square matrices of {@code double}s with {@code Math.fma}. */
final class DoubleProduct implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 75 : 4096;
        double[] a = Noise.doubles(n * n, 1);
        double[] b = Noise.doubles(n * n, 2);
        double[] c = new double[n * n];
        return Problem.plane(
                        n,
                        n,
                        (x, y) -> {
                            double sum = 0;
                            for (int k = 0; k < n; k++) {
                                sum = Math.fma(a[y * n + k], b[k * n + x], sum);
                            }
                            c[y * n + x] = sum;
                        },
                        Output.of(c))
                .sampledEvery(43);
    }
}
