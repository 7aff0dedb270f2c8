package dev.sassafras.device;

import dev.sassafras.Atomics;
import dev.sassafras.Kernel;

/** The methods of {@code dev.sassafras.spi.Primitives} in compiled code. */
@Unchecked
final class LayerPrimitives {
    private LayerPrimitives() {}

    @AlwaysInline
    @Replaces("dev/sassafras/spi/Primitives.kernel()Ldev/sassafras/Kernel;")
    static Kernel kernel() {
        return (Kernel) Raw.kernel();
    }

    @AlwaysInline
    @Replaces("dev/sassafras/spi/Primitives.renumber(I)V")
    static void renumber(int index) {
        ThreadState.index(index);
    }

    @Replaces("dev/sassafras/spi/Primitives.addressOf(Ljava/lang/Object;)J")
    static long addressOf(Object object) {
        return Raw.addressOf(object);
    }

    /** The check is of the byte offset, which a loop steps evenly, so that it is made once before the loop. */
    @AlwaysInline
    @Replaces("dev/sassafras/spi/Primitives.getBytes([III)J")
    static long getBytes(int[] words, int offset, int count) {
        CheckedBytes.check(words, offset, count);
        long low = get(words, offset, Math.min(count, Integer.BYTES)) & 0xffffffffL;
        return count == Long.BYTES
                ? (long) get(words, offset + Integer.BYTES, Integer.BYTES) << Integer.SIZE | low
                : low;
    }

    @AlwaysInline
    @Replaces("dev/sassafras/spi/Primitives.setBytes([IIIJ)V")
    static void setBytes(int[] words, int offset, int count, long value) {
        CheckedBytes.check(words, offset, count);
        set(words, offset, Math.min(count, Integer.BYTES), (int) value);
        if (count == Long.BYTES) {
            set(words, offset + Integer.BYTES, Integer.BYTES, (int) (value >>> Integer.SIZE));
        }
    }

    @AlwaysInline
    private static int get(int[] words, int offset, int count) {
        int shift = (offset & 3) * Byte.SIZE;
        int value = words[offset >> 2] >>> shift;
        if ((offset & 3) + count > Integer.BYTES) {
            value |= words[(offset >> 2) + 1] << -shift;
        }
        return value & mask(count);
    }

    @AlwaysInline
    private static void set(int[] words, int offset, int count, int value) {
        int shift = (offset & 3) * Byte.SIZE;
        if (count == Integer.BYTES && shift == 0) {
            words[offset >> 2] = value;
            return;
        }
        merge(words, offset >> 2, mask(count) << shift, value << shift);
        if ((offset & 3) + count > Integer.BYTES) {
            merge(words, (offset >> 2) + 1, mask(count) >>> -shift, value >>> -shift);
        }
    }

    @AlwaysInline
    private static void merge(int[] words, int index, int mask, int bits) {
        int seen = words[index];
        int old;
        do {
            old = seen;
            seen = Atomics.compareAndExchange(words, index, old, old & ~mask | bits & mask);
        } while (seen != old);
    }

    @AlwaysInline
    private static int mask(int count) {
        return -1 >>> (Integer.SIZE - count * Byte.SIZE);
    }
}
