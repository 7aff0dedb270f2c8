package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** C = αAB + βC. */
final class Gemm implements Benchmark {
    private static final double ALPHA = 1.5;
    private static final double BETA = 1.2;

    @Override
    public Problem create(boolean small) {
        int n = small ? 40 : 1100;
        double[][] a = Noise.matrix(n, n, 1);
        double[][] b = Noise.matrix(n, n, 2);
        double[][] c = Noise.matrix(n, n, 3);
        return new Steps()
                .plane(n, n, (j, i) -> {
                    c[i][j] *= BETA;
                    for (int k = 0; k < n; k++) {
                        c[i][j] += ALPHA * a[i][k] * b[k][j];
                    }
                })
                .giving(n, Output.of(c));
    }
}
