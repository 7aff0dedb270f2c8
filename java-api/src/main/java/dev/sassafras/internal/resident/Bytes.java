package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Raw;
import java.util.SplittableRandom;

/** Compares, digests and stores runs of bytes, each given as {@link Raw} takes it. */
final class Bytes {
    static final int MOST_DIGESTED = 1024;
    /** Where the elements of a {@code long[]} start. */
    static final long FIRST_WORD = Raw.arrayBaseOffset(long[].class);

    private static final int PAIR = 2 * Long.BYTES;
    private static final long[] KEYS =
            new SplittableRandom(1).longs(MOST_DIGESTED / Long.BYTES).toArray();

    private Bytes() {}

    /** Returns the offset of the first byte that differs, or -1. */
    static int mismatch(Object one, long oneStart, Object other, long otherStart, int bytes) {
        int at = 0;
        while (at <= bytes - Long.BYTES && Raw.getLong(one, oneStart + at) == Raw.getLong(other, otherStart + at)) {
            at += Long.BYTES;
        }
        while (at < bytes && Raw.getByte(one, oneStart + at) == Raw.getByte(other, otherStart + at)) {
            at++;
        }
        return at < bytes ? at : -1;
    }

    /**
     * UMAC's hash NH (RFC 4418) on 64-bit words, with each product folded in half. A polynomial such as {@code
     * Arrays.hashCode} would miss regular changes, like that of all signs.
     */
    static long digest(Object base, long start, int bytes) {
        long sum = 0;
        int pairs = bytes / PAIR;
        for (int pair = 0; pair < pairs; pair++) {
            long at = start + (long) pair * PAIR;
            sum += mix(pair, Raw.getLong(base, at), Raw.getLong(base, at + Long.BYTES));
        }
        int rest = bytes % PAIR;
        if (rest != 0) {
            long at = start + bytes - rest;
            sum += mix(pairs, padded(base, at, rest), padded(base, at + Long.BYTES, rest - Long.BYTES));
        }
        return sum;
    }

    /**
     * Stores the elements at {@code source} that differ from those in {@code before}. No other is written, not even with
     * its own value, because a host thread may be writing it.
     */
    static void storeChanges(Object array, long start, long source, long[] before, int bytes, int width) {
        long lowBits = Long.divideUnsigned(-1, -1L >>> Long.SIZE - width * Byte.SIZE);
        long highBits = lowBits << width * Byte.SIZE - 1;
        int words = bytes / Long.BYTES;
        long unchanged = 0;
        for (int word = 0; word < words; word++) {
            long changes = Raw.getLong(null, source + (long) word * Long.BYTES) ^ before[word];
            // This sets the high bit of some element if any is 0.
            unchanged |= changes - lowBits & ~changes;
        }
        int copied = (unchanged & highBits) == 0 ? words * Long.BYTES : 0;
        Raw.copyMemory(null, source, array, start, copied);
        for (int at = copied; at < bytes; at += width) {
            long bits = Raw.getBits(null, source + at, width);
            if (bits != Raw.getBits(before, FIRST_WORD + at, width)) {
                Raw.putBits(array, start + at, width, bits);
            }
        }
    }

    private static long mix(int pair, long first, long second) {
        long left = first + KEYS[2 * pair];
        long right = second + KEYS[2 * pair + 1];
        return left * right ^ Math.multiplyHigh(left, right);
    }

    private static long padded(Object base, long start, int bytes) {
        long word = 0;
        for (int i = 0; i < Math.min(bytes, Long.BYTES); i++) {
            word |= Byte.toUnsignedLong(Raw.getByte(base, start + i)) << i * Byte.SIZE;
        }
        return word;
    }
}
