package dev.sassafras.device.math;

import static java.lang.Math.fma;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Replaces;

/**
 * The commonest functions of {@code Math}, which need only be within one ulp, by fused multiply-adds and no branch.
 * The test for {@link Unusual} arguments comes last, so that a sine and a cosine share their work.
 *
 * <p>The polynomials are Chebyshev fits over each function's reduced range.
 */
final class Fused {
    /** Adding it rounds to an integer, which is then the low bits of the sum. */
    private static final double ROUNDER = 0x1.8p52;

    private static final double LN2 = 0x1.62e42fefa39efp-1;
    private static final double AFTER_LN2 = 0x1.abc9e3b39803fp-56;
    /** Of 708, up to which a power of e and its reciprocal are normal numbers. */
    private static final int HIGH_LARGE_EXPONENT = 0x40862000;

    private static final int HIGH_ROOT_OF_HALF = 0x3fe6a09e;
    private static final int HIGH_INFINITY = 0x7ff00000;

    /** What follows {@code Math.PI / 2}. It has 29 bits, so its multiples are exact for the angles taken here. */
    private static final double HALF_PI_2 = 0x1.1a62633p-54;

    private static final double HALF_PI_3 = 0x1.45c06e0e68948p-86;
    /** Of 2^23. */
    private static final int HIGH_LARGE_ANGLE = 0x41600000;

    private Fused() {}

    @AlwaysInline
    @Replaces("java/lang/Math.exp(D)D")
    static double exp(double x) {
        double rounded = fma(x, Exponential.LOG2_E, ROUNDER);
        double doublings = rounded - ROUNDER;
        double head = fma(doublings, -LN2, x);
        double tail = doublings * -AFTER_LN2;
        double rest = head + tail;
        double sum = fma(rest, 0x1.1f730349868cep-29, 0x1.af4de97ca4194p-26);
        sum = fma(rest, fma(rest, sum, 0x1.27e4db646b17ep-22), 0x1.71de0231960ebp-19);
        sum = fma(rest, fma(rest, sum, 0x1.a01a01a6d889cp-16), 0x1.a01a01abe7fe1p-13);
        sum = fma(rest, fma(rest, sum, 0x1.6c16c16c162d4p-10), 0x1.11111111100dcp-7);
        sum = fma(rest, fma(rest, sum, 0x1.5555555555556p-5), 0x1.5555555555557p-3);
        double unscaled = 1 + (head + fma(rest * rest, fma(rest, sum, 0.5), tail));
        double power = Bits.addToExponent(unscaled, low(rounded));
        return highOfMagnitude(x) < HIGH_LARGE_EXPONENT ? power : Unusual.exp(x);
    }

    /** The series is that of {@link Logarithm}. */
    @AlwaysInline
    @Replaces("java/lang/Math.log(D)D")
    static double log(double x) {
        int high = Bits.high(x);
        int halvings = high - HIGH_ROOT_OF_HALF >> 20;
        double f = Bits.addToExponent(x, -halvings) - 1;
        double ratio = f / (2 + f);
        double square = ratio * ratio;
        double sum = fma(square, fma(square, 0x1.2b59b713616c9p-3, 0x1.39fe42e9740a7p-3), 0x1.7462b58e46ebep-3);
        sum = fma(square, fma(square, sum, 0x1.c71c62e26208bp-3), 0x1.2492492df3ba9p-2);
        sum = fma(square, fma(square, sum, 0x1.99999999952ccp-2), 0x1.5555555555558p-1);
        double half = 0.5 * f;
        double exponent = halvings;
        double small = fma(ratio, fma(square, sum, half * f), exponent * Exponential.LN2_TAIL);
        double logarithm = fma(exponent, Exponential.LN2_HEAD, f - fma(half, f, -small));
        return high >= Bits.HIGH_EXPONENT_STEP & high < HIGH_INFINITY ? logarithm : Unusual.log(x);
    }

    @AlwaysInline
    @Replaces("java/lang/Math.sin(D)D")
    static double sin(double x) {
        double sine = sineAfter(0, x);
        return highOfMagnitude(x) < HIGH_LARGE_ANGLE ? sine : Unusual.sin(x);
    }

    @AlwaysInline
    @Replaces("java/lang/Math.cos(D)D")
    static double cos(double x) {
        double cosine = sineAfter(1, x);
        return highOfMagnitude(x) < HIGH_LARGE_ANGLE ? cosine : Unusual.cos(x);
    }

    @AlwaysInline
    private static double sineAfter(int quarterTurns, double x) {
        double rounded = fma(x, 2 / Math.PI, ROUNDER);
        double turns = rounded - ROUNDER;
        double rough = fma(turns, -Math.PI / 2, x);
        double rest = fma(turns, -HALF_PI_2, rough);
        // By how much the rest is too large. Subtracting it, instead of adding a tail, keeps the sign of a zero.
        double excess = fma(turns, HALF_PI_3, fma(turns, HALF_PI_2, rest - rough));
        double square = rest * rest;
        double half = -0.5 * rest;
        double parabola = fma(half, rest, 1);

        double odd = fma(square, -0x1.5e0af186af739p-33, 0x1.ae600a926c89ap-26);
        odd = fma(square, fma(square, odd, -0x1.71de37961e4c6p-19), 0x1.a01a019e8357dp-13);
        odd = fma(square, fma(square, odd, -0x1.1111111110bb1p-7), 0x1.5555555555555p-3);
        double sine = rest - fma(square * rest, odd, excess * parabola);

        double even = fma(square, -0x1.907d7aebd5e3dp-37, 0x1.1eeb68b109173p-29);
        even = fma(square, fma(square, even, -0x1.27e4fa17a41b4p-22), 0x1.a01a019f4e867p-16);
        even = fma(square, fma(square, even, -0x1.6c16c16c16966p-10), 0x1.5555555555555p-5);
        double cosine = parabola + fma(square * square, even, fma(rest, excess, fma(half, rest, 1 - parabola)));

        int quadrant = low(rounded) + quarterTurns;
        double unsigned = (quadrant & 1) == 0 ? sine : cosine;
        return Bits.withHigh(unsigned, Bits.high(unsigned) ^ quadrant << 30 & Integer.MIN_VALUE);
    }

    @AlwaysInline
    private static int low(double x) {
        return (int) Double.doubleToRawLongBits(x);
    }

    @AlwaysInline
    private static int highOfMagnitude(double x) {
        return Bits.high(x) & Integer.MAX_VALUE;
    }
}
