package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** The covariances of a table's columns. */
final class Covariance implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 40 : 1200;
        double[][] data = Noise.matrix(n, n, 1);
        double[] mean = new double[n];
        double[][] covariance = new double[n][n];
        return new Steps()
                .line(n, j -> {
                    double sum = 0;
                    for (int i = 0; i < n; i++) {
                        sum += data[i][j];
                    }
                    mean[j] = sum / n;
                })
                .plane(n, n, (j, i) -> data[i][j] -= mean[j])
                .plane(n, n, (j, i) -> {
                    if (j < i) {
                        return;
                    }
                    double sum = 0;
                    for (int k = 0; k < n; k++) {
                        sum += data[k][i] * data[k][j];
                    }
                    covariance[i][j] = sum / (n - 1);
                    covariance[j][i] = covariance[i][j];
                })
                .giving(n, Output.of(covariance));
    }
}
