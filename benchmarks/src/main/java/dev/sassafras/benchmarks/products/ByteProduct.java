package dev.sassafras.benchmarks.products;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a matrix of bytes by the transpose of another, as a quantised layer does. */
final class ByteProduct implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 75 : 4096;
        byte[] a = Noise.bytes(n * n, 1);
        byte[] b = Noise.bytes(n * n, 2);
        int[] c = new int[n * n];
        return Problem.plane(
                        n,
                        n,
                        (x, y) -> {
                            int sum = 0;
                            for (int k = 0; k < n; k++) {
                                sum += a[y * n + k] * b[x * n + k];
                            }
                            c[y * n + x] = sum;
                        },
                        Output.of(c))
                .sampledEvery(43);
    }
}
