package dev.sassafras.examples.llama;

import static dev.sassafras.examples.llama.Vector.GROUP;

import dev.sassafras.Recording;
import java.util.stream.IntStream;

/** Weights of 8 bits, with a scale for each group of a row. */
public record ByteMatrix(int rows, int columns, byte[] weights, float[] scales) implements Matrix {
    public static ByteMatrix of(HalfMatrix exact) {
        int rows = exact.rows();
        int columns = exact.columns();
        ByteMatrix matrix = new ByteMatrix(rows, columns, new byte[rows * columns], new float[rows * columns / GROUP]);
        IntStream.range(0, rows).parallel().forEach(row -> {
            Vector vector = new Vector(columns);
            exact.copyRow(row, vector.values());
            IntStream.range(0, columns / GROUP).forEach(vector::quantise);
            System.arraycopy(vector.bytes(), 0, matrix.weights, row * columns, columns);
            System.arraycopy(vector.scales(), 0, matrix.scales, row * columns / GROUP, columns / GROUP);
        });
        return matrix;
    }

    @Override
    public void multiply(Recording step, Vector in, float[] out, boolean adds) {
        byte[] x = in.bytes();
        float[] xScales = in.scales();
        int groups = columns / GROUP;
        step.forEach(rows, row -> {
            float sum = 0;
            for (int group = 0; group < groups; group++) {
                int dot = 0;
                for (int k = 0; k < GROUP; k++) {
                    dot += weights[row * columns + group * GROUP + k] * x[group * GROUP + k];
                }
                sum += dot * scales[row * groups + group] * xScales[group];
            }
            out[row] = adds ? out[row] + sum : sum;
        });
    }

    @Override
    public void copyRow(int row, float[] into) {
        for (int k = 0; k < columns; k++) {
            into[k] = weights[row * columns + k] * scales[(row * columns + k) / GROUP];
        }
    }

    @Override
    public long sizeInBytes() {
        return weights.length + (long) scales.length * Float.BYTES;
    }
}
