package dev.sassafras.examples.llama;

import dev.sassafras.Half;
import dev.sassafras.Recording;
import java.nio.ShortBuffer;

/** Weights of 16 bits, as they lie in their file. */
public record HalfMatrix(int rows, int columns, ShortBuffer weights, boolean isBfloat) implements Matrix {
    @Override
    public void multiply(Recording step, Vector in, float[] out, boolean adds) {
        float[] x = in.values();
        step.forEach(rows, row -> {
            float sum = 0;
            for (int k = 0; k < columns; k++) {
                sum += get(row, k) * x[k];
            }
            out[row] = adds ? out[row] + sum : sum;
        });
    }

    @Override
    public void copyRow(int row, float[] into) {
        for (int k = 0; k < columns; k++) {
            into[k] = get(row, k);
        }
    }

    @Override
    public long sizeInBytes() {
        return (long) rows * columns * Short.BYTES;
    }

    private float get(int row, int column) {
        short bits = weights.get(row * columns + column);
        return isBfloat ? Half.bfloat16ToFloat(bits) : Half.float16ToFloat(bits);
    }
}
