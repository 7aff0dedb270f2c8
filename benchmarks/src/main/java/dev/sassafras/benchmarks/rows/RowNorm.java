package dev.sassafras.benchmarks.rows;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Divides each row by its root mean square, and weights its columns. */
final class RowNorm implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int rows = small ? 100 : 32768;
        int columns = small ? 70 : 2048;
        float[] in = Noise.floats(rows * columns, 1);
        float[] weights = Noise.floats(columns, 2);
        float[] out = new float[rows * columns];
        return Problem.line(
                        rows,
                        row -> {
                            int start = row * columns;
                            float squares = 0;
                            for (int k = 0; k < columns; k++) {
                                squares += in[start + k] * in[start + k];
                            }
                            float scale = 1 / (float) Math.sqrt(squares / columns + 1e-5f);
                            for (int k = 0; k < columns; k++) {
                                out[start + k] = in[start + k] * scale * weights[k];
                            }
                        },
                        Output.of(out))
                .sized(rows, columns);
    }
}
