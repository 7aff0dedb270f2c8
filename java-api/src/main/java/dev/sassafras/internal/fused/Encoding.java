package dev.sassafras.internal.fused;

/**
 * Turns a number's bits into a code, and back. Codes for sorting are in the order of their unsigned values.
 *
 * @param isFloating whether the bits are a sign and a magnitude. NaNs of either sign then come last, as in {@code
 *     Arrays.sort}
 * @param joinsNans whether all NaNs of a {@code double} get one code
 * @param flip the bits that are inverted at the end; a 32-bit number takes the upper half
 */
public record Encoding(boolean isFloating, boolean joinsNans, long flip) {
    private static final int NEGATIVE_FLOAT_NANS = (1 << 23) - 1;
    private static final long NEGATIVE_DOUBLE_NANS = (1L << 52) - 1;

    public static Encoding plain() {
        return new Encoding(false, false, 0);
    }

    public static Encoding forSorting(boolean isFloating) {
        return new Encoding(isFloating, false, Long.MIN_VALUE);
    }

    /** Keys that compare as equal get equal codes. */
    public static Encoding forKeys(boolean isFloating, boolean isDescending) {
        return new Encoding(isFloating, isFloating, isDescending ? Long.MAX_VALUE : Long.MIN_VALUE);
    }

    public boolean isPlain() {
        return !isFloating && flip == 0;
    }

    /** The bits of a {@code double} as a {@code long} that compares as {@code Double.compare} does. */
    static long ordered(double value) {
        return magnitudeFlipped(Double.doubleToLongBits(value));
    }

    int encode(int bits) {
        return (isFloating ? magnitudeFlipped(bits) - NEGATIVE_FLOAT_NANS : bits) ^ (int) (flip >>> Integer.SIZE);
    }

    int decode(int code) {
        int signed = code ^ (int) (flip >>> Integer.SIZE);
        return isFloating ? magnitudeFlipped(signed + NEGATIVE_FLOAT_NANS) : signed;
    }

    long encode(long bits) {
        if (joinsNans) {
            return ordered(Double.longBitsToDouble(bits)) ^ flip;
        }
        return (isFloating ? magnitudeFlipped(bits) - NEGATIVE_DOUBLE_NANS : bits) ^ flip;
    }

    long decode(long code) {
        return isFloating ? magnitudeFlipped((code ^ flip) + NEGATIVE_DOUBLE_NANS) : code ^ flip;
    }

    private static int magnitudeFlipped(int bits) {
        return bits ^ bits >> 31 >>> 1;
    }

    private static long magnitudeFlipped(long bits) {
        return bits ^ bits >> 63 >>> 1;
    }
}
