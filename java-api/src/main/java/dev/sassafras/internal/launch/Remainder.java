package dev.sassafras.internal.launch;

/**
 * What a device has left of a loop or a reduction.
 *
 * @param parts in ascending order: a loop's indices, or a reduction's stretches of 2 to the power of {@code shift} terms
 * @param totals of all stretches, to be completed and combined; null for a loop, and for a reduction that has failed
 */
public record Remainder(int[] parts, int shift, Object[] totals) {
    public static Remainder of(int... indices) {
        return new Remainder(indices, 0, null);
    }
}
