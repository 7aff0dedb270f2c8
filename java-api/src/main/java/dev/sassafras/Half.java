package dev.sassafras;

/**
 * Converts between {@code float} and the two formats of 16 bits, which are held in a {@code short}. The results have the
 * same bits on the host and on every device. A NaN keeps its sign and its leading bits, and narrowing makes it quiet.
 *
 * <pre>{@code
 * sum += Half.bfloat16ToFloat(weights[k]) * x[k];
 * }</pre>
 */
public final class Half {
    /** How many more bits a float's fraction has than a binary16's. */
    private static final int FRACTION_SHIFT = 13;
    /** The difference between the exponents' biases, in a float's place. */
    private static final int REBIAS = 127 - 15 << 23;

    private static final int INFINITY = 0x7c00;
    private static final int QUIET_NAN = 0x7e00;
    private static final int LEAST_NORMAL = 0x400;

    private Half() {}

    /** Widens an IEEE 754 binary16, as {@code Float.float16ToFloat} does from JDK 20 on. */
    public static float float16ToFloat(short bits) {
        int size = bits & 0x7fff;
        int wide = (size << FRACTION_SHIFT) + REBIAS;
        if (size < LEAST_NORMAL) {
            wide = Float.floatToRawIntBits(size * 0x1p-24f);
        } else if (size >= INFINITY) {
            wide = size << FRACTION_SHIFT | (size == INFINITY ? 0x7f80_0000 : 0x7fc0_0000);
        }
        return Float.intBitsToFloat(wide | bits & Integer.MIN_VALUE);
    }

    /** Rounds to the nearest IEEE 754 binary16, ties to even, as {@code Float.floatToFloat16} does from JDK 20 on. */
    public static short floatToFloat16(float value) {
        int bits = Float.floatToRawIntBits(value);
        float size = Math.abs(value);
        int narrow;
        if (Float.isNaN(value)) {
            narrow = QUIET_NAN | bits >> FRACTION_SHIFT & 0x3ff;
        } else if (size < 0x1p-14f) {
            narrow = (int) Math.rint(size * 0x1p24f);
        } else {
            narrow = Math.min(INFINITY, rounded((bits & Integer.MAX_VALUE) - REBIAS, FRACTION_SHIFT));
        }
        return (short) (narrow | bits >> Short.SIZE & 0x8000);
    }

    /** Widens a bfloat16, which is the upper half of a {@code float}. */
    public static float bfloat16ToFloat(short bits) {
        return Float.intBitsToFloat(bits << Short.SIZE);
    }

    /** Rounds to the nearest bfloat16, ties to even. */
    public static short floatToBfloat16(float value) {
        int bits = Float.floatToRawIntBits(value);
        return (short) (Float.isNaN(value) ? bits >> Short.SIZE | 0x40 : rounded(bits, Short.SIZE));
    }

    private static int rounded(int bits, int dropped) {
        return bits + (1 << dropped - 1) - 1 + (bits >> dropped & 1) >>> dropped;
    }
}
