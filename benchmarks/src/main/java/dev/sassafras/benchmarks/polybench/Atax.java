package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** y = Aᵀ(Ax). */
final class Atax implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 100 : 4000;
        double[][] a = Noise.matrix(n, n, 1);
        double[] x = Noise.doubles(n, 2);
        double[] between = new double[n];
        double[] y = new double[n];
        return new Steps()
                .line(n, i -> {
                    between[i] = 0;
                    for (int j = 0; j < n; j++) {
                        between[i] += a[i][j] * x[j];
                    }
                })
                .line(n, j -> {
                    y[j] = 0;
                    for (int i = 0; i < n; i++) {
                        y[j] += a[i][j] * between[i];
                    }
                })
                .giving(n, Output.of(y));
    }
}
