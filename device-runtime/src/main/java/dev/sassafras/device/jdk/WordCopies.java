package dev.sassafras.device.jdk;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** Long copies of bytes. A GPU's thread waits for each load that a store follows, so it loads many words at a time. */
@Unchecked
final class WordCopies {
    private static final int BATCH_BYTES = 8 * Long.BYTES;
    /** A batch, and the bytes before the target's first whole word. */
    private static final int LEAST_BYTES = BATCH_BYTES + Long.BYTES;

    private WordCopies() {}

    /** Copies upwards all but the last few bytes of a long range, and says how many it copied. */
    @AlwaysInline
    static int copyMost(byte[] source, int from, byte[] target, int to, int count) {
        return count < LEAST_BYTES ? 0 : copyBatches(source, from, target, to, count);
    }

    @NeverInline
    private static int copyBatches(byte[] source, int from, byte[] target, int to, int count) {
        int done = 0;
        for (; (to + done) % Long.BYTES != 0; done++) {
            target[to + done] = source[from + done];
        }
        int skew = (from + done) % Long.BYTES;
        int shift = skew * Byte.SIZE;
        for (; done < count - BATCH_BYTES; done += BATCH_BYTES) {
            long in = (long) Abi.ARRAY_DATA + from + done - skew;
            long out = (long) Abi.ARRAY_DATA + to + done;
            long w0 = Raw.loadLong(source, in);
            long w1 = Raw.loadLong(source, in + 8);
            long w2 = Raw.loadLong(source, in + 16);
            long w3 = Raw.loadLong(source, in + 24);
            long w4 = Raw.loadLong(source, in + 32);
            long w5 = Raw.loadLong(source, in + 40);
            long w6 = Raw.loadLong(source, in + 48);
            long w7 = Raw.loadLong(source, in + 56);
            // It holds a byte of the range, and arrays are padded to whole words.
            long w8 = Raw.loadLong(source, in + 64);
            Raw.store(target, out, joined(w0, w1, shift));
            Raw.store(target, out + 8, joined(w1, w2, shift));
            Raw.store(target, out + 16, joined(w2, w3, shift));
            Raw.store(target, out + 24, joined(w3, w4, shift));
            Raw.store(target, out + 32, joined(w4, w5, shift));
            Raw.store(target, out + 40, joined(w5, w6, shift));
            Raw.store(target, out + 48, joined(w6, w7, shift));
            Raw.store(target, out + 56, joined(w7, w8, shift));
        }
        return done;
    }

    /** In two steps, since Java takes a shift by 64 for none. */
    @AlwaysInline
    private static long joined(long low, long high, int shift) {
        return low >>> shift | high << 1 << Long.SIZE - 1 - shift;
    }
}
