package dev.sassafras.device.math;

import dev.sassafras.device.NeverInline;

/**
 * Reduces angles of more than 2^19 quarter turns, as Payne and Hanek do: of the angle times 2/pi, only the bits around
 * the binary point are worked out. Numbers are split into digits of 24 bits, and the product is kept in two longs.
 */
final class LargeAngle {
    private static final int DIGIT_BITS = 24;
    private static final long DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    /** The columns of the long multiplication that are always summed. */
    private static final int FIRST_COLUMNS = 5;
    /** No double is within 2^-62 of a multiple of pi/2, so this many always leave enough bits. */
    private static final int MOST_COLUMNS = 9;

    // The digits of pi/2.
    private static final double HALF_PI_0 = 0x1.921fb4p0;
    private static final double HALF_PI_1 = 0x1.4442dp-24;
    private static final double HALF_PI_2 = 0x1.846988p-48;
    private static final double HALF_PI_3 = 0x1.8cc516p-72;
    private static final double HALF_PI_4 = 0x1.01b838p-96;

    private LargeAngle() {}

    /** One of {@link Trigonometric}'s functions, of an angle that is not negative. */
    @NeverInline
    static double evaluate(int function, double angle) {
        if (!(angle <= Double.MAX_VALUE)) {
            return Double.NaN;
        }
        long significand = Double.doubleToRawLongBits(angle) & (1L << 52) - 1 | 1L << 52;
        int leadingDigitScale = Bits.exponent(angle) - (DIGIT_BITS - 1);
        // Earlier columns add only whole turns.
        int firstColumn = Math.max((leadingDigitScale - 3) / DIGIT_BITS, 0);
        int fractionBits = DIGIT_BITS * (firstColumn + FIRST_COLUMNS) - leadingDigitScale;

        long high = 0;
        long low = 0;
        int turns = 0;
        int wanted = FIRST_COLUMNS;
        for (int done = 1; done <= MOST_COLUMNS && done <= wanted; done++) {
            long shifted = low << DIGIT_BITS;
            high = high << DIGIT_BITS | low >>> 64 - DIGIT_BITS;
            low = shifted + column(significand, firstColumn + done - 1);
            high += shifted < 0 && low >= 0 ? 1 : 0;
            if (done == FIRST_COLUMNS) {
                // Taking out the nearest whole number leaves a signed fraction.
                int point = fractionBits - 64;
                long whole = high + (1L << point - 1) >> point;
                high -= whole << point;
                turns = (int) whole;
            }
            if (done == wanted) {
                wanted += missingDigits(high, low);
            }
        }
        double unit = Bits.powerOfTwo(-fractionBits - DIGIT_BITS * (wanted - FIRST_COLUMNS));
        boolean isNegative = high < 0;
        long magnitudeHigh = isNegative ? negatedHigh(high, low) : high;
        return ofFraction(function, turns, magnitudeHigh, isNegative ? -low : low, isNegative ? -unit : unit);
    }

    private static long column(long significand, int index) {
        return (significand >>> 29) * twoOverPi(index)
                + (significand >>> 5 & DIGIT_MASK) * twoOverPi(index - 1)
                + (significand << 19 & DIGIT_MASK) * twoOverPi(index - 2);
    }

    private static long negatedHigh(long high, long low) {
        return low == 0 ? -high : ~high;
    }

    /** By how many digits the magnitude of a 128-bit number falls short of five. */
    private static int missingDigits(long high, long low) {
        long upper = high < 0 ? negatedHigh(high, low) : high;
        long lower = high < 0 ? -low : low;
        if (upper >>> 32 != 0) {
            return 0;
        }
        return upper >>> 8 != 0 ? 1 : (upper | lower >>> 48) != 0 ? 2 : 3;
    }

    /** Turns a fraction of a quarter turn, which is {@code unit} times a 128-bit number, back into an angle. */
    private static double ofFraction(int function, int turns, long high, long low, double unit) {
        double d0 = (high >>> 56) * 0x1p120;
        double d1 = (high >>> 32 & DIGIT_MASK) * 0x1p96;
        double d2 = (high >>> 8 & DIGIT_MASK) * 0x1p72;
        double d3 = ((high << 16 | low >>> 48) & DIGIT_MASK) * 0x1p48;
        double d4 = (low >>> 24 & DIGIT_MASK) * 0x1p24;
        double d5 = low & DIGIT_MASK;
        double c0 = HALF_PI_0 * d0;
        double c1 = HALF_PI_0 * d1 + HALF_PI_1 * d0;
        double c2 = HALF_PI_0 * d2 + HALF_PI_1 * d1 + HALF_PI_2 * d0;
        double c3 = HALF_PI_0 * d3 + HALF_PI_1 * d2 + HALF_PI_2 * d1 + HALF_PI_3 * d0;
        double c4 = HALF_PI_0 * d4 + HALF_PI_1 * d3 + HALF_PI_2 * d2 + HALF_PI_3 * d1 + HALF_PI_4 * d0;
        double c5 = HALF_PI_0 * d5 + HALF_PI_1 * d4 + HALF_PI_2 * d3 + HALF_PI_3 * d2 + HALF_PI_4 * d1;
        double rest = c5 + c4 + c3 + c2 + c1 + c0;
        double tail = c0 - rest + c1 + c2 + c3 + c4 + c5;
        return Trigonometric.ofReduced(function, turns, rest * unit, tail * unit);
    }

    /** The digits of 2/pi after the point, as far as the largest double needs them. */
    @NeverInline
    private static int twoOverPi(int index) {
        return switch (index) {
            case 0 -> 0xa2f983;
            case 1 -> 0x6e4e44;
            case 2 -> 0x1529fc;
            case 3 -> 0x2757d1;
            case 4 -> 0xf534dd;
            case 5 -> 0xc0db62;
            case 6 -> 0x95993c;
            case 7 -> 0x439041;
            case 8 -> 0xfe5163;
            case 9 -> 0xabdebb;
            case 10 -> 0xc561b7;
            case 11 -> 0x246e3a;
            case 12 -> 0x424dd2;
            case 13 -> 0xe00649;
            case 14 -> 0x2eea09;
            case 15 -> 0xd1921c;
            case 16 -> 0xfe1deb;
            case 17 -> 0x1cb129;
            case 18 -> 0xa73ee8;
            case 19 -> 0x8235f5;
            case 20 -> 0x2ebb44;
            case 21 -> 0x84e99c;
            case 22 -> 0x7026b4;
            case 23 -> 0x5f7e41;
            case 24 -> 0x3991d6;
            case 25 -> 0x398353;
            case 26 -> 0x39f49c;
            case 27 -> 0x845f8b;
            case 28 -> 0xbdf928;
            case 29 -> 0x3b1ff8;
            case 30 -> 0x97ffde;
            case 31 -> 0x05980f;
            case 32 -> 0xef2f11;
            case 33 -> 0x8b5a0a;
            case 34 -> 0x6d1f6d;
            case 35 -> 0x367ecf;
            case 36 -> 0x27cb09;
            case 37 -> 0xb74f46;
            case 38 -> 0x3f669e;
            case 39 -> 0x5fea2d;
            case 40 -> 0x7527ba;
            case 41 -> 0xc7ebe5;
            case 42 -> 0xf17b3d;
            case 43 -> 0x0739f7;
            case 44 -> 0x8a5292;
            case 45 -> 0xea6bfb;
            case 46 -> 0x5fb11f;
            case 47 -> 0x8d5d08;
            case 48 -> 0x560330;
            case 49 -> 0x46fc7b;
            default -> 0;
        };
    }
}
