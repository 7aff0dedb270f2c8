package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** The sweep over the columns of the alternating direction implicit method: each solves a tridiagonal system. */
final class Adi implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 40 : 2000;
        double[][] u = Noise.matrix(n, n, 1);
        double[][] v = new double[n][n];
        double[][] p = new double[n][n];
        double[][] q = new double[n][n];
        double across = n * (n / 1000.0);
        double a = -across;
        double b = 1 + 2 * across;
        double d = -across / 2;
        return new Steps()
                .line(n - 2, index -> {
                    int i = index + 1;
                    v[0][i] = 1;
                    p[i][0] = 0;
                    q[i][0] = v[0][i];
                    for (int j = 1; j < n - 1; j++) {
                        p[i][j] = -a / (a * p[i][j - 1] + b);
                        q[i][j] = (-d * u[j][i - 1] + (1 + 2 * d) * u[j][i] - d * u[j][i + 1] - a * q[i][j - 1])
                                / (a * p[i][j - 1] + b);
                    }
                    v[n - 1][i] = 1;
                    for (int j = n - 2; j >= 1; j--) {
                        v[j][i] = p[i][j] * v[j + 1][i] + q[i][j];
                    }
                })
                .giving(n, Output.of(v));
    }
}
