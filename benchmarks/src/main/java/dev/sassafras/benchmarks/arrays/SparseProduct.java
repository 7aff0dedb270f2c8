package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a vector by a banded matrix in compressed rows, each of 8 to 39 entries. */
final class SparseProduct implements Benchmark {
    private static final int BAND = 4096;

    @Override
    public Problem create(boolean small) {
        int n = small ? 5000 : 1 << 22;
        float[] lengths = Noise.floats(n, 1);
        int[] starts = new int[n + 1];
        for (int row = 0; row < n; row++) {
            starts[row + 1] = starts[row] + 8 + (int) (32 * lengths[row]);
        }
        float[] places = Noise.floats(starts[n], 2);
        int[] columns = new int[starts[n]];
        for (int row = 0; row < n; row++) {
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                columns[k] = (row + (int) (BAND * places[k])) % n;
            }
        }
        float[] values = Noise.floats(starts[n], 3);
        float[] x = Noise.floats(n, 4);
        float[] y = new float[n];
        return Problem.line(
                n,
                row -> {
                    float sum = 0;
                    for (int k = starts[row]; k < starts[row + 1]; k++) {
                        sum += values[k] * x[columns[k]];
                    }
                    y[row] = sum;
                },
                Output.of(y));
    }
}
