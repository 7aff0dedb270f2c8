package dev.sassafras.benchmarks.grid;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** The example's matrix product in shared memory. The JVM adds the same terms in the same order, with no tiles. */
final class TiledProduct implements Benchmark {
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
                                sum += a[y * n + k] * b[k * n + x];
                            }
                            c[y * n + x] = sum;
                        },
                        Output.of(c))
                .launchedBy(new dev.sassafras.examples.grid.TiledProduct(n, a, b, c)::runOn)
                .sampledEvery(43);
    }
}
