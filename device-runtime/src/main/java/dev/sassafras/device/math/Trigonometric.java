package dev.sassafras.device.math;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Replaces;

/**
 * Sine, cosine and tangent. An angle is reduced to a number of quarter turns and a rest of at most pi/4, which is held
 * as the sum of a double and a much smaller tail.
 */
final class Trigonometric {
    // Which function is wanted. A cosine is the sine of one more quarter turn, so the first two are added to the turns.
    private static final int SINE = 0;
    private static final int COSINE = 1;
    private static final int TANGENT = 2;

    private static final int HIGH_QUARTER_PI = 0x3fe921fb;
    /** Of 2^19 quarter turns. */
    private static final int HIGH_LARGE_ANGLE = 0x413921fb;

    private static final double TWO_OVER_PI = 6.36619772367581382433e-01;
    // Pi/2 in pieces of 33 bits, whose multiples are exact, each with all that follows it.
    private static final double HALF_PI_1 = 1.57079632673412561417e+00;
    private static final double AFTER_HALF_PI_1 = 6.07710050650619224932e-11;
    private static final double HALF_PI_2 = 6.07710050630396597660e-11;
    private static final double AFTER_HALF_PI_2 = 2.02226624879595063154e-21;
    private static final double HALF_PI_3 = 2.02226624871116645580e-21;
    private static final double AFTER_HALF_PI_3 = 8.47842766036889956997e-32;
    private static final double QUARTER_PI_TAIL = 3.06161699786838301793e-17;

    private static final double SINE_CUBIC = -1.66666666666666324348e-01;

    private Trigonometric() {}

    @Replaces("java/lang/StrictMath.sin(D)D")
    static double sin(double x) {
        double angle = Math.abs(x);
        if (Bits.high(angle) > HIGH_QUARTER_PI) {
            return Bits.timesSignOf(ofPositive(SINE, angle), x);
        }
        double square = x * x;
        return angle < 0x1p-27 ? x : x + square * x * (SINE_CUBIC + square * sineSeries(square));
    }

    @Replaces("java/lang/StrictMath.cos(D)D")
    static double cos(double x) {
        return ofPositive(COSINE, Math.abs(x));
    }

    @Replaces("java/lang/StrictMath.tan(D)D")
    static double tan(double x) {
        return Bits.timesSignOf(ofPositive(TANGENT, Math.abs(x)), x);
    }

    @AlwaysInline
    private static double ofPositive(int function, double angle) {
        int high = Bits.high(angle);
        if (high > HIGH_LARGE_ANGLE) {
            return LargeAngle.evaluate(function, angle);
        }
        int turns = high <= HIGH_QUARTER_PI ? 0 : (int) (angle * TWO_OVER_PI + 0.5);
        double multiple = turns;
        double rough = angle - multiple * HALF_PI_1;
        double excess = multiple * AFTER_HALF_PI_1;
        // Close to a multiple of pi/2 the leading bits cancel, and further pieces are needed.
        if (cancelledBits(angle, rough - excess) > 16 && (turns >= 32 || high == Bits.high(multiple * (Math.PI / 2)))) {
            double piece = multiple * HALF_PI_2;
            double finer = rough - piece;
            excess = multiple * AFTER_HALF_PI_2 - (rough - finer - piece);
            rough = finer;
            if (turns > 1 && cancelledBits(angle, rough - excess) > 49) {
                piece = multiple * HALF_PI_3;
                finer = rough - piece;
                excess = multiple * AFTER_HALF_PI_3 - (rough - finer - piece);
                rough = finer;
            }
        }
        double rest = rough - excess;
        return ofReduced(function, turns, rest, rough - rest - excess);
    }

    @AlwaysInline
    private static int cancelledBits(double before, double after) {
        return Bits.exponent(before) - Bits.exponent(after);
    }

    @AlwaysInline
    static double ofReduced(int function, int turns, double rest, double tail) {
        if (function == TANGENT) {
            return tangent(rest, tail, (turns & 1) != 0);
        }
        int quadrant = turns + function;
        double magnitude = (quadrant & 1) == 0 ? sine(rest, tail) : cosine(rest, tail);
        return (quadrant & 2) == 0 ? magnitude : -magnitude;
    }

    @AlwaysInline
    private static double sine(double x, double tail) {
        double square = x * x;
        double cube = square * x;
        double shortfall = square * (0.5 * tail - cube * sineSeries(square)) - tail - cube * SINE_CUBIC;
        return Math.abs(x) < 0x1p-27 ? x : x - shortfall;
    }

    /** The terms from x^5 on, over x^5. */
    @AlwaysInline
    private static double sineSeries(double square) {
        double sum = 1.58969099521155010221e-10;
        sum = sum * square - 2.50507602534068634195e-08;
        sum = sum * square + 2.75573137070700676789e-06;
        sum = sum * square - 1.98412698298579493134e-04;
        return sum * square + 8.33333333332248946124e-03;
    }

    @AlwaysInline
    private static double cosine(double x, double tail) {
        int high = Bits.high(Math.abs(x));
        double square = x * x;
        double sum = -1.13596475577881948265e-11;
        sum = sum * square + 2.08757232129817482790e-09;
        sum = sum * square - 2.75573143513906633035e-07;
        sum = sum * square + 2.48015872894767294178e-05;
        sum = sum * square - 1.38888888888741095749e-03;
        sum = sum * square + 4.16666666666666019037e-02;
        // From 0.3 on, about x/4 is taken from both sides of 1 - x^2/2, exactly, to keep the subtraction accurate.
        double quarter = high > 0x3fe90000 ? 0.28125 : Bits.ofHigh(high - 2 * Bits.HIGH_EXPONENT_STEP);
        double shift = high < 0x3fd33333 ? 0 : quarter;
        return 1 - shift - (0.5 * square - shift - (square * (square * sum) - x * tail));
    }

    /** After an odd number of quarter turns the tangent is -1 over that of the rest. */
    private static double tangent(double x, double tail, boolean isOddTurn) {
        double magnitude = Math.abs(x);
        if (magnitude < 0x1p-28) {
            return isOddTurn ? negativeReciprocal(x, tail) : x;
        }
        if (Bits.high(magnitude) < 0x3fe59428) {
            double excess = tangentExcess(x, tail);
            return isOddTurn ? negativeReciprocal(x, excess) : x + excess;
        }
        // From 0.6744 on the series is too slow, so it is applied to the distance from pi/4.
        double distance = Math.PI / 4 - magnitude + (QUARTER_PI_TAIL - Bits.timesSignOf(tail, x));
        double excess = tangentExcess(distance, 0);
        double ofDistance = distance + excess;
        double unit = isOddTurn ? -1 : 1;
        return Bits.timesSignOf(unit - 2 * (distance - (ofDistance * ofDistance / (ofDistance + unit) - excess)), x);
    }

    /** tan(x + tail) - x. */
    private static double tangentExcess(double x, double tail) {
        double square = x * x;
        double fourth = square * square;
        double even = -1.85586374855275456654e-05;
        even = even * fourth + 7.81794442939557092300e-05;
        even = even * fourth + 5.88041240820264096874e-04;
        even = even * fourth + 3.59207910759131235356e-03;
        even = even * fourth + 2.18694882948595424599e-02;
        even = even * fourth + 1.33333333333201242699e-01;
        double odd = 2.59073051863633712884e-05;
        odd = odd * fourth + 7.14072491382608190305e-05;
        odd = odd * fourth + 2.46463134818469906812e-04;
        odd = odd * fourth + 1.45620945432529025516e-03;
        odd = odd * fourth + 8.86323982359930005737e-03;
        odd = odd * fourth + 5.39682539762260521377e-02;
        double cube = square * x;
        return tail + square * (cube * (even + square * odd) + tail) + 3.33333333333334091986e-01 * cube;
    }

    /** -1 / (large + small), refined by one Newton step on exact products. */
    private static double negativeReciprocal(double large, double small) {
        double sum = large + small;
        double sumHead = Bits.head(sum);
        double sumTail = small - (sumHead - large);
        double estimate = -1 / sum;
        double estimateHead = Bits.head(estimate);
        return estimateHead + estimate * (1 + estimateHead * sumHead + estimateHead * sumTail);
    }
}
