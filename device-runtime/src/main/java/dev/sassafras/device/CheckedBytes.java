package dev.sassafras.device;

/** The checks of {@link LayerPrimitives}, in whose own code the compiler drops them. */
final class CheckedBytes {
    private CheckedBytes() {}

    @AlwaysInline
    static void check(int[] words, int offset, int count) {
        Raw.checkIndex(offset, Math.max(0, words.length * Integer.BYTES - count + 1));
    }
}
