package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** One step of an electromagnetic field on a square, by finite differences. */
final class Fdtd2d implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 70 : 2400;
        double[][] ex = Noise.matrix(n, n, 1);
        double[][] ey = Noise.matrix(n, n, 2);
        double[][] hz = Noise.matrix(n, n, 3);
        double source = 1;
        return new Steps()
                .plane(n, n, (j, i) -> {
                    if (i == 0) {
                        ey[i][j] = source;
                    } else {
                        ey[i][j] -= 0.5 * (hz[i][j] - hz[i - 1][j]);
                    }
                })
                .plane(n, n, (j, i) -> {
                    if (j > 0) {
                        ex[i][j] -= 0.5 * (hz[i][j] - hz[i][j - 1]);
                    }
                })
                .plane(n - 1, n - 1, (j, i) -> hz[i][j] -= 0.7 * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]))
                .giving(n, Output.of(hz));
    }
}
