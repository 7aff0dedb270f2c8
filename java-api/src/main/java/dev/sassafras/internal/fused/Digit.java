package dev.sassafras.internal.fused;

/**
 * One pass of a radix sort: it orders unsigned keys by eight of their bits, and keeps the order of equal ones. Each worker
 * counts the digits in its stretch of the keys, and then places them.
 *
 * @param values null, or what moves with the keys
 * @param counts for each digit, those of all workers; null if a single block sorts all
 */
@Unchecked
public record Digit(
        Column keys,
        Column values,
        Column sortedKeys,
        Column sortedValues,
        int length,
        int shift,
        int stretch,
        int workers,
        Prefix counts) {
    public static final int BITS = 8;
    public static final int VALUES = 1 << BITS;

    int of(int key) {
        return key >>> shift & VALUES - 1;
    }

    int lengthOf(int worker) {
        return Math.min(stretch, length - worker * stretch);
    }
}
