package dev.sassafras.device.math;

import static dev.sassafras.device.math.Exponential.LN2_HEAD;
import static dev.sassafras.device.math.Exponential.LN2_TAIL;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Replaces;

/**
 * Logarithms. The argument is written as 2^exponent (1 + f), with 1 + f within a factor of sqrt 2 of 1. Then ln(1 + f)
 * is an odd series in the ratio f / (2 + f).
 */
final class Logarithm {
    // Near 2/3, 2/5, 2/7 and so on: the coefficients of those powers of the ratio.
    private static final double OF_3 = 6.666666666666735130e-01;
    private static final double OF_5 = 3.999999999940941908e-01;
    private static final double OF_7 = 2.857142874366239149e-01;
    private static final double OF_9 = 2.222219843214978396e-01;
    private static final double OF_11 = 1.818357216161805012e-01;
    private static final double OF_13 = 1.531383769920937332e-01;
    private static final double OF_15 = 1.479819860511658591e-01;

    private static final double LOG10_E = 4.34294481903251816668e-01;
    private static final double LOG10_2_HEAD = 3.01029995663611771306e-01;
    private static final double LOG10_2_TAIL = 3.69423907715893078616e-13;

    private Logarithm() {}

    @Replaces("java/lang/StrictMath.log(D)D")
    static double log(double x) {
        if (!(x > 0 && x <= Double.MAX_VALUE)) {
            return atEdge(x);
        }
        int fraction = Bits.high(normal(x)) & Bits.HIGH_FRACTION;
        int halvings = fraction >= 0x6a09c ? 1 : 0;
        double exponent = exponent(x) + halvings;
        double f = significand(normal(x), halvings) - 1;
        double tail = exponent * LN2_TAIL;
        if (fraction == 0 || fraction >= Bits.HIGH_FRACTION - 1) {
            return exponent * LN2_HEAD - (f * f * (0.5 - 1.0 / 3 * f) - tail - f);
        }
        double ratio = f / (2 + f);
        double square = ratio * ratio;
        double fourth = square * square;
        double series = square * (OF_3 + fourth * (OF_7 + fourth * (OF_11 + fourth * OF_15)))
                + fourth * (OF_5 + fourth * (OF_9 + fourth * OF_13));
        double halfSquare = 0.5 * f * f;
        boolean isFarFromOne = fraction >= 0x6147a && fraction <= 0x6b851;
        double shortfall =
                isFarFromOne ? halfSquare - (ratio * (halfSquare + series) + tail) : ratio * (f - series) - tail;
        return exponent * LN2_HEAD - (shortfall - f);
    }

    @Replaces("java/lang/StrictMath.log10(D)D")
    static double log10(double x) {
        if (!(x > 0 && x <= Double.MAX_VALUE)) {
            return atEdge(x);
        }
        // Both parts get the same sign, so they cannot cancel.
        int halvings = x < 1 ? 1 : 0;
        double exponent = exponent(x) + halvings;
        return exponent * LOG10_2_TAIL + LOG10_E * log(significand(normal(x), halvings)) + exponent * LOG10_2_HEAD;
    }

    @Replaces("java/lang/StrictMath.log1p(D)D")
    static double log1p(double x) {
        if (!(x > -1 && x <= Double.MAX_VALUE)) {
            return atEdge(1 + x);
        }
        double magnitude = Math.abs(x);
        if (magnitude < 0x1p-29) {
            return magnitude < 0x1p-54 ? x : x - x * x * 0.5;
        }
        double f = x;
        int exponent = 0;
        double tail = 0;
        boolean isTiny = false;
        // Between 1/sqrt 2 - 1 and sqrt 2 - 1, x itself is f.
        if (Bits.high(magnitude) >= (x < 0 ? 0x3fd2bec4 : 0x3fda827a)) {
            double sum = x < 0x1p53 ? 1 + x : x;
            double lost = x >= 0x1p53 ? 0 : sum >= 2 ? 1 - (sum - x) : x - (sum - 1);
            int fraction = Bits.high(sum) & Bits.HIGH_FRACTION;
            int halvings = fraction >= 0x6a09e ? 1 : 0;
            exponent = Bits.exponent(sum) + halvings;
            f = significand(sum, halvings) - 1;
            tail = exponent == 0 ? 0 : exponent * LN2_TAIL + lost / sum;
            isTiny = fraction == 0 || fraction >= Bits.HIGH_FRACTION - 2;
        }
        double halfSquare = 0.5 * f * f;
        if (isTiny) {
            return exponent * LN2_HEAD - (halfSquare * (1 - 2.0 / 3 * f) - tail - f);
        }
        double ratio = f / (2 + f);
        double square = ratio * ratio;
        double later = OF_9 + square * (OF_11 + square * (OF_13 + square * OF_15));
        double series = square * (OF_3 + square * (OF_5 + square * (OF_7 + square * later)));
        return exponent * LN2_HEAD - (halfSquare - (ratio * (halfSquare + series) + tail) - f);
    }

    /** Any logarithm of a number that is not both positive and finite. */
    @AlwaysInline
    private static double atEdge(double x) {
        return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
    }

    /** A normal number with the same significant bits as a positive one. */
    @AlwaysInline
    static double normal(double x) {
        return x < Double.MIN_NORMAL ? x * 0x1p54 : x;
    }

    /** The floor of the binary logarithm, of subnormal numbers too. */
    @AlwaysInline
    static int exponent(double x) {
        return Bits.exponent(normal(x)) - (x < Double.MIN_NORMAL ? 54 : 0);
    }

    /** A normal number scaled to lie between 1 and 2, and then halved that often. */
    @AlwaysInline
    static double significand(double x, int halvings) {
        return Bits.withHigh(x, Bits.high(x) & Bits.HIGH_FRACTION | Bits.HIGH_ONE - halvings * Bits.HIGH_EXPONENT_STEP);
    }
}
