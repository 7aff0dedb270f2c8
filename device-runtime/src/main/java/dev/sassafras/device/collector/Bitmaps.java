package dev.sassafras.device.collector;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** A bit for each 8 bytes of the heap. Only the thread that has an arena writes its words, so nothing is atomic. */
@Unchecked
final class Bitmaps {
    /** What one word stands for. */
    static final int SPAN = Abi.ARENA_ALIGNMENT;

    private Bitmaps() {}

    @AlwaysInline
    static long word(long bitmap, long address) {
        return Raw.loadLong(bitmap, address >>> 9 << 3);
    }

    @AlwaysInline
    static void setWord(long bitmap, long address, long word) {
        Raw.store(bitmap, address >>> 9 << 3, word);
    }

    /** The place of an address's bit in its word, as the count of a shift, which ignores the upper bits. */
    @AlwaysInline
    static int place(long address) {
        return (int) address >>> 3;
    }

    /** Whether a reference, which may be null or lead anywhere, leads into the heap and has a clear bit. */
    @AlwaysInline
    static boolean lacks(long bitmap, long object) {
        long offset = object - Worker.collector();
        return offset + Long.MIN_VALUE < Worker.setting(Abi.COLLECTOR_BYTES) + Long.MIN_VALUE
                && (word(bitmap, object) >>> place(object) & 1) == 0;
    }

    @NeverInline
    static void cover(long bitmap, long start, long end) {
        long address = start;
        do {
            long next = Math.min((address | SPAN - 1) + 1, end);
            long bits = -1L << place(address) & -1L >>> -place(next);
            setWord(bitmap, address, word(bitmap, address) | bits);
            address = next;
        } while (address < end);
    }
}
