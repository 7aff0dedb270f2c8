package dev.sassafras.tests.generator;

import java.util.List;
import java.util.Map;

/** The operations that make a number. Java leaves the bits of a NaN open, so none of them shows those. */
final class Producers {
    private static final String INTS = """
            $I + $I
            $I - $I
            $I * $I
            $I * $I + $I
            $I / ($I | 1)
            $I % ($I | 1)
            $I / 8
            $I % 10
            -$I
            $I & $I
            $I | $I
            $I ^ ~$I
            $I << $I
            $I >> $I
            $I >>> $I
            Math.abs($I)
            Math.min($I, $I)
            Math.max($I, $I)
            Integer.rotateLeft($I, $I)
            Integer.reverse($I)
            Integer.reverseBytes($I)
            Integer.bitCount($I)
            Integer.numberOfLeadingZeros($I)
            Long.numberOfTrailingZeros($L)
            Long.compare($L, $L)
            $F < $F ? $I : 77
            $I < $I ? 1 : 0
            $L == $L ? -1 : 0
            (int) (byte) $I
            (int) (short) $I
            (int) (char) $I
            (int) $L
            (int) ($L >> 32)
            (int) $F
            (int) $D
            Math.round($F)
            """;

    private static final String LONGS = """
            $L + $L
            $L - $L
            $L * $L
            $L * $L + $L
            (long) $I * $I
            $L / ($L | 1)
            $L % ($L | 1)
            $L / 8
            $L % 10
            -$L
            $L & $L
            $L | $L
            $L ^ ~$L
            $L << $I
            $L >> $I
            $L >>> $I
            Math.abs($L)
            Math.min($L, $L)
            Math.max($L, $L)
            Math.multiplyHigh($L, $L)
            Long.rotateLeft($L, $I)
            Long.reverse($L)
            Long.reverseBytes($L)
            $D < $D ? $L : 77
            $I < $I ? 1L : 0
            $L == $L ? -1L : 0
            (long) Long.compare($L, $L)
            (long) $I
            $I & 0xffffffffL
            (long) $F
            (long) $D
            """;

    /** {@code $R} is the sort itself, and {@code $O} the other of the two. */
    private static final String REALS = """
            $R + $R
            $R + 1
            $R - $R
            $R * $R
            $R * $R + $R
            $R / $R
            1 / $R
            $R % $R
            -$R
            Math.abs($R)
            Math.min($R, $R)
            Math.max($R, $R)
            Math.fma($R, $R, $R)
            Math.copySign($R, (REAL) $I)
            (REAL) Math.sqrt($R)
            (REAL) Math.floor($R)
            (REAL) Math.ceil($R)
            (REAL) Math.rint($R)
            $I < $I ? $R : 1.1f
            $I < $I ? (REAL) 1 : 0
            $R < $R ? (REAL) -1 : 0
            $I == $I ? BOX.MIN_VALUE : 0
            (REAL) $O
            (REAL) $I
            (REAL) $L
            (REAL) (short) $I
            """;

    private static final Map<Sort, List<Operation>> ARITHMETIC = Map.of(
            Sort.INT, Operation.list(Sort.INT, INTS),
            Sort.LONG, Operation.list(Sort.LONG, LONGS),
            Sort.FLOAT, Operation.list(Sort.FLOAT, forReal(Sort.FLOAT, REALS)),
            Sort.DOUBLE, Operation.list(Sort.DOUBLE, forReal(Sort.DOUBLE, REALS)));

    private static final Map<Sort, List<Operation>> BIT_CASTS = Map.of(
            Sort.INT, Operation.list(Sort.INT, """
                    Float.floatToIntBits($F)
                    Float.floatToRawIntBits($I + 0.5f)
                    Float.floatToRawIntBits($L * 0.1f)
                    Float.floatToRawIntBits((float) $I)
                    (int) Double.doubleToRawLongBits($I / 3d)
                    """),
            Sort.LONG, Operation.list(Sort.LONG, """
                    Double.doubleToLongBits($D)
                    Double.doubleToRawLongBits($L + 0.1)
                    Double.doubleToRawLongBits($I * 0.1)
                    Double.doubleToRawLongBits((double) $L)
                    """),
            Sort.FLOAT, Operation.list(Sort.FLOAT, "Float.intBitsToFloat($I)"),
            Sort.DOUBLE, Operation.list(Sort.DOUBLE, "Double.longBitsToDouble($L)"));

    private Producers() {}

    static List<Operation> arithmetic(Sort result) {
        return ARITHMETIC.get(result);
    }

    static List<Operation> bitCasts(Sort result) {
        return BIT_CASTS.get(result);
    }

    /** Turns text for both sorts of real number into text for one. */
    private static String forReal(Sort real, String text) {
        boolean isFloat = real == Sort.FLOAT;
        return text.replace("$R", isFloat ? "$F" : "$D")
                .replace("$O", isFloat ? "$D" : "$F")
                .replace("BOX", isFloat ? "Float" : "Double")
                .replace("REAL", real.javaType);
    }
}
