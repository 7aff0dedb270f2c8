package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** Adds two outer products to A. Then x = βAᵀy + z, and w = αAx. */
final class Gemver implements Benchmark {
    private static final double ALPHA = 1.5;
    private static final double BETA = 1.2;

    @Override
    public Problem create(boolean small) {
        int n = small ? 100 : 4000;
        double[][] a = Noise.matrix(n, n, 1);
        double[] u1 = Noise.doubles(n, 2);
        double[] v1 = Noise.doubles(n, 3);
        double[] u2 = Noise.doubles(n, 4);
        double[] v2 = Noise.doubles(n, 5);
        double[] y = Noise.doubles(n, 6);
        double[] z = Noise.doubles(n, 7);
        double[] x = new double[n];
        double[] w = new double[n];
        return new Steps()
                .plane(n, n, (j, i) -> a[i][j] = a[i][j] + u1[i] * v1[j] + u2[i] * v2[j])
                .line(n, i -> {
                    for (int j = 0; j < n; j++) {
                        x[i] += BETA * a[j][i] * y[j];
                    }
                    x[i] += z[i];
                })
                .line(n, i -> {
                    for (int j = 0; j < n; j++) {
                        w[i] += ALPHA * a[i][j] * x[j];
                    }
                })
                .giving(n, Output.of(w));
    }
}
