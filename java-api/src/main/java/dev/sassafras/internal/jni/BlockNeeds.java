package dev.sassafras.internal.jni;

import java.util.List;

/**
 * What each block of a grid needs from the launch.
 *
 * @param cooperative it can reach the grid's barrier, for which all blocks must run at once
 * @param fixedBytes the first part of shared memory, which the compiler has laid out
 * @param sizedArrays the host gives each a cell after that part
 */
public record BlockNeeds(boolean cooperative, long fixedBytes, List<SizedArray> sizedArrays) {
    /** Whether the host can work out all of shared memory, and the blocks never meet. */
    public boolean areForeseeable() {
        for (SizedArray array : sizedArrays) {
            if (array.length().isEmpty()) {
                return false;
            }
        }
        return !cooperative;
    }

    /**
     * A shared array whose length is not a constant.
     *
     * @param slot holds the length, or -1, above the cell's offset divided by {@link Abi#SHARED_ALIGNMENT}
     * @param length in postfix order; empty if only the kernel can work it out
     */
    public record SizedArray(int slot, int elementBytes, List<Term> length) {}

    /** The value is the constant, the parameter's index, or the axis from 0 to 2. */
    public record Term(Kind kind, int value) {}

    /** An operand, or an operator of {@code int}s. */
    public enum Kind {
        CONSTANT,
        PARAMETER,
        BLOCK_SIZE,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        SHIFT_LEFT,
        SHIFT_RIGHT
    }
}
