package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** y = αAx + βBx. */
final class Gesummv implements Benchmark {
    private static final double ALPHA = 1.5;
    private static final double BETA = 1.2;

    @Override
    public Problem create(boolean small) {
        int n = small ? 100 : 2800;
        double[][] a = Noise.matrix(n, n, 1);
        double[][] b = Noise.matrix(n, n, 2);
        double[] x = Noise.doubles(n, 3);
        double[] y = new double[n];
        return new Steps()
                .line(n, i -> {
                    double first = 0;
                    double second = 0;
                    for (int j = 0; j < n; j++) {
                        first += a[i][j] * x[j];
                        second += b[i][j] * x[j];
                    }
                    y[i] = ALPHA * first + BETA * second;
                })
                .giving(n, Output.of(y));
    }
}
