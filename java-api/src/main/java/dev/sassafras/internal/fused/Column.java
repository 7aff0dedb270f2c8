package dev.sassafras.internal.fused;

import dev.sassafras.Atomics;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;

/**
 * An array that passes between a pipeline's kernels, and has no place in the Java heap. Compiled code has other forms of
 * the accessors, which check no index. The bodies here serve the {@code jvm} device, and indices that are handed back:
 * those work on a copy, whose changes go up when the launch has ended.
 */
public final class Column {
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    /** Of element 0 on a compiled device. */
    public final long address;

    private final Class<?> element;
    private final int length;
    /** Null on {@code jvm}. */
    private final Memory memory;

    private volatile Object copy;
    private boolean[] isWritten;

    /** A compiled device's memory. Each copy waits for the kernels before it. */
    public interface Memory {
        long allocate(long bytes);

        void free(long address);

        void zero(long address, long bytes);

        void upload(long address, Object array);

        void download(Object array, long address, long bytes);
    }

    /** Its elements are {@code byte}, {@code int} or {@code long}, and start out as anything. */
    public Column(Class<?> element, int length, Memory memory) {
        this.element = element;
        this.length = length;
        this.memory = memory;
        this.address = memory == null ? 0 : memory.allocate(Math.max(1, length) * width());
        this.copy = memory == null ? Array.newInstance(element, length) : null;
    }

    public long width() {
        return element == long.class ? Long.BYTES : element == int.class ? Integer.BYTES : Byte.BYTES;
    }

    /** Only for a new one. */
    public Column zeroed() {
        if (memory != null) {
            memory.zero(address, length * width());
        }
        return this;
    }

    /** Fills an array of its type from the elements from {@code first} on. */
    public void read(int first, Object array) {
        if (memory == null) {
            System.arraycopy(copy, first, array, 0, Array.getLength(array));
        } else if (Array.getLength(array) > 0) {
            memory.download(array, address + first * width(), Array.getLength(array) * width());
        }
    }

    /** Takes over an array of its type and length. */
    public void write(Object array) {
        if (memory == null) {
            copy = array;
        } else if (length > 0) {
            memory.upload(address, array);
        }
    }

    /** Sends up what the JVM's indices have written, among what the device's have. */
    public void settle() {
        if (memory == null || copy == null) {
            return;
        }
        Object merged = null;
        for (int first = 0, end; first < length; first = end + 1) {
            end = first;
            while (end < length && isWritten[end]) {
                end++;
            }
            if (end > first) {
                merged = merged != null ? merged : fetch();
                System.arraycopy(copy, first, merged, first, end - first);
            }
        }
        if (merged != null) {
            write(merged);
        }
        copy = null;
        isWritten = null;
    }

    public void free() {
        if (memory != null) {
            memory.free(address);
        }
    }

    public int getInt(int index) {
        return ((int[]) toRead())[index];
    }

    public long getLong(int index) {
        return ((long[]) toRead())[index];
    }

    /** The lowest bit of each of eight bytes, which must be 0 or 1. The first is at a multiple of 8. */
    public int getFlags(int first) {
        byte[] flags = (byte[]) toRead();
        int bits = 0;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            bits |= flags[first + bit] << bit;
        }
        return bits;
    }

    public void setFlag(int index, boolean flag) {
        ((byte[]) toWrite(index))[index] = (byte) (flag ? 1 : 0);
    }

    public void setInt(int index, int value) {
        ((int[]) toWrite(index))[index] = value;
    }

    public void setLong(int index, long value) {
        ((long[]) toWrite(index))[index] = value;
    }

    /** This and the following are atomic, and order other accesses only with a {@link #fence}. */
    public int loadInt(int index) {
        return (int) INTS.getVolatile((int[]) toRead(), index);
    }

    public long loadLong(int index) {
        return (long) LONGS.getVolatile((long[]) toRead(), index);
    }

    public void storeLong(int index, long value) {
        LONGS.setVolatile((long[]) toWrite(index), index, value);
    }

    public long getAndAdd(int index, long value) {
        return Atomics.add((long[]) toWrite(index), index, value);
    }

    /** For values that are not negative. */
    public int getAndMin(int index, int value) {
        return Atomics.min((int[]) toWrite(index), index, value);
    }

    public long compareAndExchange(int index, long expected, long value) {
        return Atomics.compareAndExchange((long[]) toWrite(index), index, expected, value);
    }

    public static void fence() {
        VarHandle.fullFence();
    }

    /** For a loop that waits for another thread. */
    public static void pause() {
        Thread.yield();
    }

    private Object toRead() {
        Object known = copy;
        return known != null ? known : mirror();
    }

    private Object toWrite(int index) {
        Object array = toRead();
        if (memory != null) {
            isWritten[index] = true;
        }
        return array;
    }

    private synchronized Object mirror() {
        if (copy == null) {
            isWritten = new boolean[length];
            copy = fetch();
        }
        return copy;
    }

    private Object fetch() {
        Object array = Array.newInstance(element, length);
        read(0, array);
        return array;
    }
}
