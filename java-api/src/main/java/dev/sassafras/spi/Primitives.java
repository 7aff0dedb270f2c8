package dev.sassafras.spi;

import dev.sassafras.Atomics;
import dev.sassafras.Kernel;
import dev.sassafras.internal.context.GridPlace;
import dev.sassafras.internal.context.KernelContext;

/** Operations that compiled code has in another form. The bodies here serve the host and the {@code jvm} device. */
public final class Primitives {
    private Primitives() {}

    /**
     * Tells a kernel's thread from the host's. The compiler leaves out the code that only the host reaches.
     *
     * @return whether a launch runs this thread, on any device
     */
    public static boolean isInLaunch() {
        return KernelContext.current() != null;
    }

    /**
     * Finds the launch's kernel object from anywhere in its code.
     *
     * @return the object that was given to {@code launch}
     */
    public static Kernel kernel() {
        return (Kernel) GridPlace.current("spi.Primitives.kernel").kernel();
    }

    /**
     * Gives this thread of a grid another index, by which {@code gpu} and {@code cpu} order failures and printed text.
     *
     * @param index distinct for each thread, and one of those that the threads of its block had at the start
     */
    public static void renumber(int index) {}

    /**
     * Reads a clock.
     *
     * @return the cycle counter of the thread's multiprocessor or core; nanoseconds on a JVM
     */
    public static long cycles() {
        return System.nanoTime();
    }

    /**
     * Gives a number that stands for an object during a launch. On a JVM, two objects may share one.
     *
     * @param object any object, or null
     * @return the number, which is 0 for null
     */
    public static long addressOf(Object object) {
        return System.identityHashCode(object);
    }

    /**
     * Reads from an array as if it were little-endian bytes.
     *
     * @param words the array, of less than 2 GiB
     * @param offset of the first byte, aligned or not
     * @param count how many bytes: 1, 2, 4 or 8
     * @return the bytes, with zeros above them
     * @throws ArrayIndexOutOfBoundsException unless all are within the array
     */
    public static long getBytes(int[] words, int offset, int count) {
        checkRange(words, offset, count);
        long value = 0;
        for (int at = offset + count - 1; at >= offset; at--) {
            value = value << Byte.SIZE | words[at >> 2] >>> at * Byte.SIZE & 0xff;
        }
        return value;
    }

    /**
     * Writes to an array as if it were little-endian bytes. Other threads may write the neighbouring bytes meanwhile.
     *
     * @param words the array, of less than 2 GiB
     * @param offset of the first byte, aligned or not
     * @param count how many bytes: 1, 2, 4 or 8
     * @param value the bytes, in its low end
     * @throws ArrayIndexOutOfBoundsException unless all are within the array
     */
    public static void setBytes(int[] words, int offset, int count, long value) {
        checkRange(words, offset, count);
        for (int at = offset; at < offset + count; at++, value >>>= Byte.SIZE) {
            int mask = 0xff << at * Byte.SIZE;
            int bits = (int) value << at * Byte.SIZE & mask;
            int old;
            do {
                old = words[at >> 2];
            } while (Atomics.compareAndExchange(words, at >> 2, old, old & ~mask | bits) != old);
        }
    }

    private static void checkRange(int[] words, int offset, int count) {
        int starts = Math.max(0, words.length * Integer.BYTES - count + 1);
        if (offset < 0 || offset >= starts) {
            throw new ArrayIndexOutOfBoundsException("Index " + offset + " out of bounds for length " + starts);
        }
    }
}
