package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** B = αAᵀB in place, where A is lower triangular with ones on its diagonal. Only the columns are independent. */
final class Trmm implements Benchmark {
    private static final double ALPHA = 1.5;

    @Override
    public Problem create(boolean small) {
        int n = small ? 40 : 600;
        double[][] a = Noise.matrix(n, n, 1);
        double[][] b = Noise.matrix(n, n, 2);
        return new Steps()
                .line(n, j -> {
                    for (int i = 0; i < n; i++) {
                        for (int k = i + 1; k < n; k++) {
                            b[i][j] += a[k][i] * b[k][j];
                        }
                        b[i][j] *= ALPHA;
                    }
                })
                .giving(n, Output.of(b));
    }
}
