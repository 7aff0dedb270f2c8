package dev.sassafras;

/**
 * The steps of arithmetic on numbers of several words, where each {@code long} is unsigned. They work on the host too.
 *
 * <pre>{@code
 * sum[k] = a[k] + b[k] + carry;
 * carry = Unsigned.carry(a[k], b[k], carry);
 * }</pre>
 */
public final class Unsigned {
    private Unsigned() {}

    /**
     * Returns the upper half of a 128-bit product, whose lower half is {@code a * b}.
     *
     * @return bits 64 to 127 of the product
     */
    public static long multiplyHigh(long a, long b) {
        return Math.multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a);
    }

    /**
     * Returns the carry out of {@code a + b + carry}.
     *
     * @param carry 0 or 1
     * @return 0 or 1
     */
    public static long carry(long a, long b, long carry) {
        return below(a + b, a) | below(a + b + carry, carry);
    }

    /**
     * Returns the borrow out of {@code a - b - borrow}.
     *
     * @param a the number to subtract from
     * @param b the number to subtract
     * @param borrow 0 or 1
     * @return 0 or 1
     */
    public static long borrow(long a, long b, long borrow) {
        return below(a, b) | below(a - b, borrow);
    }

    private static long below(long a, long b) {
        return a + Long.MIN_VALUE < b + Long.MIN_VALUE ? 1 : 0;
    }
}
