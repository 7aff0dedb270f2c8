package dev.sassafras.device.math;

import dev.sassafras.device.Replaces;

/** Cube roots, and the length of a vector. */
final class Roots {
    /** Added to a third of a high word, it restores the exponent's bias and centres the error. */
    private static final int THIRD_BIAS = 715094163;
    /** Of a ratio of 2^60, in the high words: the shorter side is lost beside the longer. */
    private static final int HIGH_NEGLIGIBLE_GAP = 60 * Bits.HIGH_EXPONENT_STEP;
    /** Of 2^500. */
    private static final int HIGH_LONG_SIDE = 0x5f300000;

    private Roots() {}

    @Replaces("java/lang/StrictMath.cbrt(D)D")
    static double cbrt(double x) {
        double cube = Math.abs(x);
        if (!(cube > 0 && cube <= Double.MAX_VALUE)) {
            return x;
        }
        // The first guess is good to 5 bits, a rational function of its error to 23, and one step of Halley's to 53.
        double root = cube < Double.MIN_NORMAL
                ? Bits.withHigh(cube * 0x1p54, Bits.high(cube * 0x1p54) / 3 + THIRD_BIAS - 18 * Bits.HIGH_EXPONENT_STEP)
                : Bits.ofHigh(Bits.high(cube) / 3 + THIRD_BIAS);
        double error = 19.0 / 35 + root * root / cube * root;
        root *= 5.0 / 14 + 45.0 / 28 / (error + 99.0 / 70 - 864.0 / 1225 / error);
        // Rounded up to a head, whose square is exact.
        root = Bits.ofHigh(Bits.high(root) + 1);
        double quotient = cube / (root * root);
        return Bits.timesSignOf(root + root * ((quotient - root) / (root + root + quotient)), x);
    }

    @Replaces("java/lang/StrictMath.hypot(DD)D")
    static double hypot(double x, double y) {
        if (Double.isInfinite(x) || Double.isInfinite(y)) {
            return Double.POSITIVE_INFINITY;
        }
        double longer = Math.max(Math.abs(x), Math.abs(y));
        double shorter = Math.min(Math.abs(x), Math.abs(y));
        if (!(shorter > 0) || Bits.high(longer) - Bits.high(shorter) > HIGH_NEGLIGIBLE_GAP) {
            return longer + shorter;
        }
        // Scaling keeps the squares from overflowing or vanishing.
        boolean isSubnormal = shorter < Double.MIN_NORMAL;
        int doublings = Bits.high(longer) > HIGH_LONG_SIDE ? -600 : isSubnormal ? 1022 : shorter < 0x1p-500 ? 600 : 0;
        double a = longer * Bits.powerOfTwo(doublings);
        double b = shorter * Bits.powerOfTwo(doublings);
        // Beside a subnormal side the specified algorithm takes the heads from before the scaling.
        int highA = Bits.high(isSubnormal ? longer : a);
        int highB = Bits.high(isSubnormal ? shorter : b);
        double gap = a - b;
        double squares;
        if (gap > b) {
            double head = Bits.ofHigh(highA);
            squares = head * head + (b * b + (a - head) * (a + head));
        } else {
            // For sides of similar length, 2ab + (a - b)^2 loses less.
            double twiceHead = Bits.ofHigh(highA + Bits.HIGH_EXPONENT_STEP);
            double headB = Bits.ofHigh(highB);
            squares = twiceHead * headB + (gap * gap + (twiceHead * (b - headB) + (a + a - twiceHead) * b));
        }
        return Math.sqrt(squares) * Bits.powerOfTwo(-doublings);
    }
}
