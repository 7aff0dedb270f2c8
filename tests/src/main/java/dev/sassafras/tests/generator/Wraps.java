package dev.sassafras.tests.generator;

import java.util.List;

/** Ways to keep an index within a range, which a compiler must not take for a plain count. */
final class Wraps {
    /** No result is further below 0 than this, or as far above it as {@link #HIGHEST}. */
    static final int LOWEST = 128;

    static final int HIGHEST = 256;

    /** Of the number {@code @}. They need {@code mask}, below 256, and {@code period}, from 1 to 128. */
    static final List<String> ALL = """
            @ & 1
            @ & 3
            @ & 6
            @ & 15
            @ & 255
            @ & mask
            @ >> 1 & 7
            @ & 31 ^ 5
            @ % 4
            @ % 5
            @ % 64
            @ % period
            @ - @ / 16 * 16
            Math.floorMod(@, 8)
            Math.floorMod(@, period)
            Integer.remainderUnsigned(@, 32)
            (byte) @
            (short) (@ << 9) >> 9
            (char) (@ << 10) >> 10
            @ << 28 >> 28
            @ << 27 >>> 27
            (int) (@ + 0xfffffffcL & 7)
            """.lines().map(line -> "(" + line + ")").toList();

    /** Those whose result is from 0 to 7, for a number {@code @} that is so too. */
    static final List<String> BELOW_EIGHT = List.of(
            "(@ & 3)",
            "(@ + 5 & 7)",
            "(3 * @ & 6)",
            "(4 + (@ & 3))",
            "(@ % 3)",
            "((@ + 6) % 8)",
            "Math.floorMod(@ - 2, 5)",
            "(@ << 30 >>> 30)",
            "((byte) (@ << 5) >> 5 & 7)");

    private Wraps() {}
}
