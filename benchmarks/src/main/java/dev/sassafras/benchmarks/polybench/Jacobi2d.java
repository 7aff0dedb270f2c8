package dev.sassafras.benchmarks.polybench;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import dev.sassafras.benchmarks.Steps;

/** One step of Jacobi's method on a square: there and back. */
final class Jacobi2d implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 70 : 2800;
        double[][] a = Noise.matrix(n, n, 1);
        double[][] b = Noise.matrix(n, n, 2);
        return new Steps()
                .plane(n - 2, n - 2, (x, y) -> relax(a, b, y + 1, x + 1))
                .plane(n - 2, n - 2, (x, y) -> relax(b, a, y + 1, x + 1))
                .giving(n, Output.of(a));
    }

    private static void relax(double[][] from, double[][] to, int i, int j) {
        to[i][j] = 0.2 * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
    }
}
