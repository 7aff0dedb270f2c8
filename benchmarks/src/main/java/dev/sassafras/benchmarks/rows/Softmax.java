package dev.sassafras.benchmarks.rows;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Turns each row into probabilities. */
final class Softmax implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int rows = small ? 100 : 65536;
        int columns = small ? 70 : 1024;
        float[] in = Noise.floats(rows * columns, 1);
        float[] out = new float[rows * columns];
        return Problem.line(
                        rows,
                        row -> {
                            int start = row * columns;
                            float max = Float.NEGATIVE_INFINITY;
                            for (int k = 0; k < columns; k++) {
                                max = Math.max(max, in[start + k]);
                            }
                            float sum = 0;
                            for (int k = 0; k < columns; k++) {
                                out[start + k] = (float) Math.exp(in[start + k] - max);
                                sum += out[start + k];
                            }
                            for (int k = 0; k < columns; k++) {
                                out[start + k] /= sum;
                            }
                        },
                        Output.of(out).within(1e-8))
                .sized(rows, columns);
    }
}
