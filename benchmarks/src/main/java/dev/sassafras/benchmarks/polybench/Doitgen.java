package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** Multiplies each row of a cube by a matrix, as multiresolution analysis does. */
final class Doitgen implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 12 : 160;
        double[][][] a = Noise.cube(n, 1);
        double[][] c4 = Noise.matrix(n, n, 2);
        double[][][] sums = new double[n][n][n];
        return new Steps()
                .plane(n, n * n, (p, row) -> {
                    int r = row / n;
                    int q = row % n;
                    double sum = 0;
                    for (int s = 0; s < n; s++) {
                        sum += a[r][q][s] * c4[s][p];
                    }
                    sums[r][q][p] = sum;
                })
                .giving(n, Output.of(sums));
    }
}
