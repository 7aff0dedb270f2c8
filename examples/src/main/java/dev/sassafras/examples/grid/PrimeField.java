package dev.sassafras.examples.grid;

import dev.sassafras.Unsigned;

/** Arithmetic modulo the prime 2^64 - 2^32 + 1, on unsigned numbers below it. Its roots of unity reach order 2^32. */
final class PrimeField {
    private static final long PRIME = 0xffffffff00000001L;
    private static final long GENERATOR = 7;
    /** What 2^64 is congruent to. 2^96 is congruent to -1. */
    private static final long WRAP = 0xffffffffL;

    private PrimeField() {}

    static long add(long a, long b) {
        return subtract(a, PRIME - b);
    }

    static long subtract(long a, long b) {
        return a - b + (PRIME & -Unsigned.borrow(a, b, 0));
    }

    static long multiply(long a, long b) {
        long high = Unsigned.multiplyHigh(a, b);
        long low = subtract(a * b, PRIME);
        return add(subtract(low, high >>> 32), (high & WRAP) * WRAP);
    }

    static long power(long base, long exponent) {
        long result = 1;
        long square = base;
        for (long rest = exponent; rest != 0; rest >>>= 1) {
            result = (rest & 1) == 0 ? result : multiply(result, square);
            square = multiply(square, square);
        }
        return result;
    }

    /** A primitive root of unity of order 2^log. */
    static long root(int log) {
        return power(GENERATOR, PRIME - 1 >>> log);
    }

    /** The inverse of 2^log. */
    static long inverseOfPowerOfTwo(int log) {
        return PRIME - (PRIME - 1 >>> log);
    }
}
