package dev.sassafras.examples.llama;

import dev.sassafras.Recording;

/** Weights, row by row. */
public sealed interface Matrix permits HalfMatrix, ByteMatrix {
    /** Records the product with a vector, which replaces {@code out} or is added to it. */
    void multiply(Recording step, Vector in, float[] out, boolean adds);

    /** Copies a row, on the host. */
    void copyRow(int row, float[] into);

    long sizeInBytes();
}
