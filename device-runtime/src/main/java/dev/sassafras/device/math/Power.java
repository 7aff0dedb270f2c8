package dev.sassafras.device.math;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Replaces;

/**
 * x to the power y, as 2^(y log2 x). The logarithm needs more bits than a double has, so numbers here are often the sum
 * of a {@linkplain Bits#head head} and a tail.
 */
final class Power {
    private static final double LN2 = 6.93147180559945286227e-01;
    private static final double LN2_HEAD = 6.93147182464599609375e-01;
    private static final double LN2_TAIL = -1.90465429995776804525e-09;
    private static final double LOG2_E_HEAD = 1.44269502162933349609e+00;
    private static final double LOG2_E_TAIL = 1.92596299112661746887e-08;
    // 2 / (3 ln 2).
    private static final double SERIES_SCALE = 9.61796693925975554329e-01;
    private static final double SERIES_SCALE_HEAD = 9.61796700954437255859e-01;
    private static final double SERIES_SCALE_TAIL = -7.02846165095275826516e-09;
    private static final double LOG2_THREE_HALVES_HEAD = 5.84962487220764160156e-01;
    private static final double LOG2_THREE_HALVES_TAIL = 1.35003920212974897128e-08;
    /** How far below 1024 the binary logarithm of a number lies that just rounds to infinity. */
    private static final double OVERFLOW_MARGIN = 8.0085662595372944372e-17;
    /** Of 2^31. */
    private static final int HIGH_HUGE_EXPONENT = 0x41e00000;

    private Power() {}

    /** Small, so that the usual constant exponents leave a single instruction. */
    @AlwaysInline
    @Replaces("java/lang/StrictMath.pow(DD)D")
    static double pow(double x, double y) {
        if (y == 2) {
            return x * x;
        }
        if (y == 0.5) {
            return x == Double.NEGATIVE_INFINITY ? Double.POSITIVE_INFINITY : Math.sqrt(x + 0.0);
        }
        return ofAnyExponent(x, y);
    }

    private static double ofAnyExponent(double x, double y) {
        if (y == 0) {
            return 1;
        }
        if (Math.abs(y) == 1) {
            return y > 0 ? x : 1 / x;
        }
        double base = Math.abs(x);
        boolean isWhole = Math.rint(y) == y;
        if (Double.isNaN(x) || Double.isNaN(y) || x < 0 && base <= Double.MAX_VALUE && !isWhole) {
            return Double.NaN;
        }
        boolean isOdd = isWhole && Math.rint(0.5 * y) != 0.5 * y;
        double magnitude = ofMagnitude(base, y);
        return isOdd ? Bits.timesSignOf(magnitude, x) : magnitude;
    }

    @AlwaysInline
    private static double ofMagnitude(double x, double y) {
        if (x == 1) {
            return Double.isInfinite(y) ? Double.NaN : 1;
        }
        boolean isHuge = Bits.high(Math.abs(y)) > HIGH_HUGE_EXPONENT;
        boolean isNearOne = Bits.high(x) == Bits.HIGH_ONE || Bits.high(x) == Bits.HIGH_ONE - 1;
        if (x == 0 || x > Double.MAX_VALUE || Double.isInfinite(y) || isHuge && !isNearOne) {
            return x > 1 == y > 0 ? Double.POSITIVE_INFINITY : 0;
        }
        return isHuge ? nearOne(x - 1, y) : throughSeries(x, y);
    }

    /** (1 + f)^y, where f is so small that four terms give the logarithm. */
    private static double nearOne(double f, double y) {
        double shortfall = f * f * (0.5 - f * (1.0 / 3 - f * 0.25));
        double large = LOG2_E_HEAD * f;
        double small = f * LOG2_E_TAIL - shortfall * Exponential.LOG2_E;
        double head = Bits.head(large + small);
        return twoToProduct(y, head, small - (head - large));
    }

    /** Finds the significand's logarithm from that of a centre, 1 or 3/2, by a series in their relative distance. */
    @AlwaysInline
    private static double throughSeries(double x, double y) {
        int fraction = Bits.high(Logarithm.normal(x)) & Bits.HIGH_FRACTION;
        // The bounds are at sqrt(3/2) and sqrt 3.
        int halvings = fraction >= 0xbb67a ? 1 : 0;
        boolean isMiddle = fraction > 0x3988e && halvings == 0;
        double exponent = Logarithm.exponent(x) + halvings;
        double significand = Logarithm.significand(Logarithm.normal(x), halvings);
        double centre = isMiddle ? 1.5 : 1;

        double difference = significand - centre;
        double reciprocal = 1 / (significand + centre);
        double ratio = difference * reciprocal;
        double ratioHead = Bits.head(ratio);
        double sumHead = Bits.ofHigh((Bits.high(significand) >> 1 | 0x20000000) + (isMiddle ? 0xc0000 : 0x80000));
        double sumTail = significand - (sumHead - centre);
        double ratioTail = reciprocal * (difference - ratioHead * sumHead - ratioHead * sumTail);

        // 3/2 ln(significand / centre) is the ratio times (3 + its square + later terms).
        double later = laterTerms(ratio * ratio) + ratioTail * (ratioHead + ratio);
        double headSquare = ratioHead * ratioHead;
        double factorHead = Bits.head(3 + headSquare + later);
        double factorTail = later - (factorHead - 3 - headSquare);
        double large = ratioHead * factorHead;
        double small = ratioTail * factorHead + factorTail * ratio;
        double productHead = Bits.head(large + small);
        double productTail = small - (productHead - large);

        double ofCentre = isMiddle ? LOG2_THREE_HALVES_HEAD : 0;
        large = SERIES_SCALE_HEAD * productHead;
        small = SERIES_SCALE_TAIL * productHead + productTail * SERIES_SCALE + (isMiddle ? LOG2_THREE_HALVES_TAIL : 0);
        double head = Bits.head(large + small + ofCentre + exponent);
        return twoToProduct(y, head, small - (head - exponent - ofCentre - large));
    }

    @AlwaysInline
    private static double laterTerms(double square) {
        double sum = 2.06975017800338417784e-01;
        sum = sum * square + 2.30660745775561754067e-01;
        sum = sum * square + 2.72728123808534006489e-01;
        sum = sum * square + 3.33333329818377432918e-01;
        sum = sum * square + 4.28571428578550184252e-01;
        sum = sum * square + 5.99999999999994648725e-01;
        return square * square * sum;
    }

    /** 2^(y (logHead + logTail)). */
    @AlwaysInline
    private static double twoToProduct(double y, double logHead, double logTail) {
        double yHead = Bits.head(y);
        double large = yHead * logHead;
        double small = (y - yHead) * logHead + y * logTail;
        double product = small + large;
        if (product > 1024 || product == 1024 && small + OVERFLOW_MARGIN > product - large) {
            return Double.POSITIVE_INFINITY;
        }
        if (product < -1075 || product == -1075 && small <= product - large) {
            return 0;
        }
        double size = Bits.head(Math.abs(product));
        int doublings = size <= 0.5 ? 0 : (int) Bits.timesSignOf(size + 0.5, product);
        large -= doublings;

        double fractionHead = Bits.head(small + large);
        double restLarge = fractionHead * LN2_HEAD;
        double restSmall = (small - (fractionHead - large)) * LN2 + fractionHead * LN2_TAIL;
        double rest = restLarge + restSmall;
        double lost = restSmall - (rest - restLarge);
        double damped = Exponential.damped(rest);
        return Exponential.scale(1 - (rest * damped / (damped - 2) - (lost + rest * lost) - rest), doublings);
    }
}
