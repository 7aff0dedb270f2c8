package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** Half a step of the heat equation in a cube. */
final class Heat3d implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 20 : 200;
        double[][][] a = Noise.cube(n, 1);
        double[][][] b = Noise.cube(n, 2);
        return new Steps()
                .plane(n - 2, n - 2, (x, y) -> {
                    int j = y + 1;
                    int k = x + 1;
                    for (int i = 1; i < n - 1; i++) {
                        b[i][j][k] = 0.125 * (a[i + 1][j][k] - 2 * a[i][j][k] + a[i - 1][j][k])
                                + 0.125 * (a[i][j + 1][k] - 2 * a[i][j][k] + a[i][j - 1][k])
                                + 0.125 * (a[i][j][k + 1] - 2 * a[i][j][k] + a[i][j][k - 1])
                                + a[i][j][k];
                    }
                })
                .giving(n, Output.of(b));
    }
}
