package dev.sassafras.device.math;

import dev.sassafras.device.Replaces;

/** Arc sine, arc cosine and arc tangent. A constant's tail is what rounding it to a double loses. */
final class InverseTrigonometric {
    private static final double HALF_PI = Math.PI / 2;
    private static final double QUARTER_PI = Math.PI / 4;
    private static final double HALF_PI_TAIL = 6.12323399573676603587e-17;
    private static final double PI_TAIL = 2 * HALF_PI_TAIL;

    private InverseTrigonometric() {}

    /** From 0.5 on it uses asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)). */
    @Replaces("java/lang/StrictMath.asin(D)D")
    static double asin(double x) {
        double magnitude = Math.abs(x);
        if (magnitude < 0x1p-27) {
            return x;
        }
        double square = magnitude < 0.5 ? x * x : (1 - magnitude) * 0.5;
        double excess = arcSineExcess(square);
        if (magnitude < 0.5) {
            return x + x * excess;
        }
        double root = Math.sqrt(square);
        if (Bits.high(magnitude) >= 0x3fef3333) {
            return Bits.timesSignOf(HALF_PI - (2 * (root + root * excess) - HALF_PI_TAIL), x);
        }
        double small = 2 * root * excess - (HALF_PI_TAIL - 2 * rootTail(square, root));
        return Bits.timesSignOf(QUARTER_PI - (small - (QUARTER_PI - 2 * Bits.head(root))), x);
    }

    @Replaces("java/lang/StrictMath.acos(D)D")
    static double acos(double x) {
        double magnitude = Math.abs(x);
        double square = magnitude < 0.5 ? x * x : (1 - magnitude) * 0.5;
        double excess = arcSineExcess(square);
        if (magnitude < 0.5) {
            return HALF_PI - (x - (HALF_PI_TAIL - x * excess));
        }
        double root = Math.sqrt(square);
        if (x < 0) {
            return Math.PI - 2 * (root + (excess * root - HALF_PI_TAIL));
        }
        return x == 1 ? 0 : 2 * (Bits.head(root) + (excess * root + rootTail(square, root)));
    }

    /** asin(x) / x - 1, as a rational function of the square of x. */
    private static double arcSineExcess(double square) {
        double above = 3.47933107596021167570e-05;
        above = above * square + 7.91534994289814532176e-04;
        above = above * square - 4.00555345006794114027e-02;
        above = above * square + 2.01212532134862925881e-01;
        above = above * square - 3.25565818622400915405e-01;
        above = above * square + 1.66666666666666657415e-01;
        double below = 7.70381505559019352791e-02;
        below = below * square - 6.88283971605453293030e-01;
        below = below * square + 2.02094576023350569471e+00;
        below = below * square - 2.40339491173441421878e+00;
        return above * square / (below * square + 1);
    }

    /** What the true root has beyond the head of the rounded one. */
    private static double rootTail(double square, double root) {
        double head = Bits.head(root);
        return (square - head * head) / (root + head);
    }

    /** Measures the angle from the nearest of those whose tangents are 0, 1/2, 1, 3/2 and infinity. */
    @Replaces("java/lang/StrictMath.atan(D)D")
    static double atan(double x) {
        double magnitude = Math.abs(x);
        if (magnitude < 0x1p-29) {
            return x;
        }
        double rise;
        double run;
        double base;
        double baseTail;
        if (magnitude < 7.0 / 16) {
            rise = magnitude;
            run = 1;
            base = 0;
            baseTail = 0;
        } else if (magnitude < 11.0 / 16) {
            rise = 2 * magnitude - 1;
            run = 2 + magnitude;
            base = 4.63647609000806093515e-01;
            baseTail = 2.26987774529616870924e-17;
        } else if (magnitude < 19.0 / 16) {
            rise = magnitude - 1;
            run = magnitude + 1;
            base = QUARTER_PI;
            baseTail = HALF_PI_TAIL / 2;
        } else if (magnitude < 39.0 / 16) {
            rise = magnitude - 1.5;
            run = 1 + 1.5 * magnitude;
            base = 9.82793723247329054082e-01;
            baseTail = 1.39033110312309984516e-17;
        } else {
            rise = -1;
            run = magnitude;
            base = HALF_PI;
            baseTail = HALF_PI_TAIL;
        }
        double slope = rise / run;
        return Bits.timesSignOf(base - (slope * arcTangentShortfall(slope * slope) - baseTail - slope), x);
    }

    /** 1 - atan(x) / x, as a polynomial in the square of x. */
    private static double arcTangentShortfall(double square) {
        double fourth = square * square;
        double odd = 1.62858201153657823623e-02;
        odd = odd * fourth + 4.97687799461593236017e-02;
        odd = odd * fourth + 6.66107313738753120669e-02;
        odd = odd * fourth + 9.09088713343650656196e-02;
        odd = odd * fourth + 1.42857142725034663711e-01;
        odd = odd * fourth + 3.33333333333329318027e-01;
        double even = -3.65315727442169155270e-02;
        even = even * fourth - 5.83357013379057348645e-02;
        even = even * fourth - 7.69187620504482999495e-02;
        even = even * fourth - 1.11111104054623557880e-01;
        even = even * fourth - 1.99999999998764832476e-01;
        return odd * square + even * fourth;
    }

    @Replaces("java/lang/StrictMath.atan2(DD)D")
    static double atan2(double y, double x) {
        if (Double.isNaN(x) || Double.isNaN(y)) {
            return Double.NaN;
        }
        boolean pointsLeft = Bits.high(x) < 0;
        double rise = Math.abs(y);
        double run = Math.abs(x);
        if (rise == Double.POSITIVE_INFINITY && run == rise) {
            return Bits.timesSignOf(pointsLeft ? 3 * QUARTER_PI : QUARTER_PI, y);
        }
        if (rise == 0 || run == Double.POSITIVE_INFINITY) {
            return Bits.timesSignOf(pointsLeft ? Math.PI : 0, y);
        }
        if (run == 0 || rise == Double.POSITIVE_INFINITY) {
            return Bits.timesSignOf(HALF_PI, y);
        }
        double acute = atan(rise / run);
        return Bits.timesSignOf(pointsLeft ? Math.PI - (acute - PI_TAIL) : acute, y);
    }
}
