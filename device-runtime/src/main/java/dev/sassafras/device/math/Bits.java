package dev.sassafras.device.math;

import dev.sassafras.device.AlwaysInline;

/** The parts of a double. */
final class Bits {
    /** The significand's bits in the high word. */
    static final int HIGH_FRACTION = 0xfffff;
    /** The least step of the exponent, in the high word. */
    static final int HIGH_EXPONENT_STEP = 0x100000;
    /** The high word of 1.0. */
    static final int HIGH_ONE = 0x3ff00000;

    private Bits() {}

    /** The sign, the exponent, and the first 20 bits of the fraction. */
    @AlwaysInline
    static int high(double x) {
        return (int) (Double.doubleToRawLongBits(x) >> 32);
    }

    @AlwaysInline
    static double ofHigh(int high) {
        return Double.longBitsToDouble((long) high << 32);
    }

    @AlwaysInline
    static double withHigh(double x, int high) {
        return Double.longBitsToDouble((long) high << 32 | Double.doubleToRawLongBits(x) & 0xffffffffL);
    }

    /** The 21 leading bits, so that the product of two heads is exact. */
    @AlwaysInline
    static double head(double x) {
        return ofHigh(high(x));
    }

    /** It is -1023 for zero and subnormal numbers. */
    @AlwaysInline
    static int exponent(double x) {
        return (high(x) >> 20 & 0x7ff) - 1023;
    }

    /** The result must be a normal number. */
    @AlwaysInline
    static double powerOfTwo(int exponent) {
        return ofHigh(exponent + 1023 << 20);
    }

    /** Both {@code x} and the result must be normal numbers. */
    @AlwaysInline
    static double addToExponent(double x, int amount) {
        return withHigh(x, high(x) + (amount << 20));
    }

    /** Negates {@code value} if the sign bit of {@code sign} is set. */
    @AlwaysInline
    static double timesSignOf(double value, double sign) {
        return high(sign) < 0 ? -value : value;
    }
}
