package dev.sassafras.device.math;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Replaces;

/** Powers of e. The argument is split into a multiple of ln 2, which scales the result, and a small rest. */
final class Exponential {
    /** Its last 21 bits are zero, so its multiples are exact. */
    static final double LN2_HEAD = 6.93147180369123816490e-01;

    static final double LN2_TAIL = 1.90821492927058770002e-10;
    static final double LOG2_E = 1.44269504088896338700e+00;
    static final int HIGH_HALF_LN2 = 0x3fd62e42;

    private static final double LARGEST_ARGUMENT = 7.09782712893383973096e+02;
    private static final double LEAST_ARGUMENT = -7.45133219101941108420e+02;
    /** Of 56 ln 2: the reciprocal of that power is lost beside 1. */
    private static final int HIGH_NEGLIGIBLE = 0x4043687a;

    private Exponential() {}

    @Replaces("java/lang/StrictMath.exp(D)D")
    static double exp(double x) {
        if (!(x >= LEAST_ARGUMENT && x <= LARGEST_ARGUMENT)) {
            return x < 0 ? 0 : x + Double.POSITIVE_INFINITY;
        }
        if (Math.abs(x) < 0x1p-28) {
            return 1 + x;
        }
        int doublings = doublings(x);
        double head = x - doublings * LN2_HEAD;
        double tail = doublings * LN2_TAIL;
        double rest = head - tail;
        double damped = damped(rest);
        return scale(1 - (tail - rest * damped / (2 - damped) - head), doublings);
    }

    /** The number d for which exp(x) = 1 + x + x d / (2 - d), for x of at most ln 2 / 2. */
    @AlwaysInline
    static double damped(double x) {
        double square = x * x;
        double sum = 4.13813679705723846039e-08;
        sum = sum * square - 1.65339022054652515390e-06;
        sum = sum * square + 6.61375632143793436117e-05;
        sum = sum * square - 2.77777777770155933842e-03;
        sum = sum * square + 1.66666666666666019037e-01;
        return x - square * sum;
    }

    /** Doubles a number near 1 that often, and rounds once if the result is subnormal. */
    @AlwaysInline
    static double scale(double x, int doublings) {
        return doublings >= -1021
                ? Bits.addToExponent(x, doublings)
                : Bits.addToExponent(x, doublings + 1000) * 0x1p-1000;
    }

    @AlwaysInline
    private static int doublings(double x) {
        return Bits.high(Math.abs(x)) <= HIGH_HALF_LN2 ? 0 : (int) (LOG2_E * x + Bits.timesSignOf(0.5, x));
    }

    @Replaces("java/lang/StrictMath.expm1(D)D")
    static double expm1(double x) {
        if (!(x <= LARGEST_ARGUMENT)) {
            return x + Double.POSITIVE_INFINITY;
        }
        if (x < 0 && Bits.high(-x) >= HIGH_NEGLIGIBLE) {
            return -1;
        }
        if (Math.abs(x) < 0x1p-54) {
            return x;
        }
        int doublings = doublings(x);
        double head = x - doublings * LN2_HEAD;
        double tail = doublings * LN2_TAIL;
        double rest = head - tail;
        double lost = head - rest - tail;

        double half = 0.5 * rest;
        double halfSquare = rest * half;
        double sum = -2.01099218183624371326e-07;
        sum = sum * halfSquare + 4.00821782732936239552e-06;
        sum = sum * halfSquare - 7.93650757867487942473e-05;
        sum = sum * halfSquare + 1.58730158725481460165e-03;
        sum = sum * halfSquare - 3.33333333333331316428e-02;
        sum = sum * halfSquare + 1;
        double nearThree = 3 - sum * half;
        double correction = halfSquare * ((sum - nearThree) / (6 - rest * nearThree));
        return scaleLessOne(rest, rest * (correction - lost) - lost - halfSquare, doublings);
    }

    /** 2^doublings (1 + rest - shortfall) - 1, summed in the order that loses least at each scale. */
    @AlwaysInline
    private static double scaleLessOne(double rest, double shortfall, int doublings) {
        if (doublings == 0) {
            return rest - shortfall;
        }
        if (doublings == -1) {
            return 0.5 * (rest - shortfall) - 0.5;
        }
        if (doublings == 1) {
            return rest < -0.25 ? -2 * (shortfall - (rest + 0.5)) : 1 + 2 * (rest - shortfall);
        }
        if (doublings < 0 || doublings > 56) {
            return Bits.addToExponent(1 - (shortfall - rest), doublings) - 1;
        }
        double scaledOne = Bits.powerOfTwo(-doublings);
        double unscaled = doublings < 20 ? 1 - scaledOne - (shortfall - rest) : rest - (shortfall + scaledOne) + 1;
        return Bits.addToExponent(unscaled, doublings);
    }
}
