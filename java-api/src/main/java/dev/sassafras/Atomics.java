package dev.sassafras;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Atomic updates of array elements, in any kind of launch, and on {@link Shared} arrays too. Each checks its index as
 * an array access does, and returns the element's old value.
 *
 * <p>An update orders no other access. To pass other data between threads, use a barrier, {@code volatile}, {@code
 * synchronized} or {@code java.util.concurrent.atomic}.
 */
public final class Atomics {
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
    private static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

    private Atomics() {}

    /** Adds to an element. */
    public static int add(int[] array, int index, int value) {
        return (int) INTS.getAndAdd(array, index, value);
    }

    /** Adds to an element. */
    public static long add(long[] array, int index, long value) {
        return (long) LONGS.getAndAdd(array, index, value);
    }

    /** Adds to an element, rounding as {@code +} does. */
    public static float add(float[] array, int index, float value) {
        return (float) FLOATS.getAndAdd(array, index, value);
    }

    /** Adds to an element, rounding as {@code +} does. */
    public static double add(double[] array, int index, double value) {
        return (double) DOUBLES.getAndAdd(array, index, value);
    }

    /** Lowers an element to a value, if that is less. */
    public static int min(int[] array, int index, int value) {
        int old;
        do {
            old = (int) INTS.getVolatile(array, index);
        } while (value < old && !INTS.compareAndSet(array, index, old, value));
        return old;
    }

    /** Lowers an element to a value, if that is less. */
    public static long min(long[] array, int index, long value) {
        long old;
        do {
            old = (long) LONGS.getVolatile(array, index);
        } while (value < old && !LONGS.compareAndSet(array, index, old, value));
        return old;
    }

    /** Raises an element to a value, if that is greater. */
    public static int max(int[] array, int index, int value) {
        int old;
        do {
            old = (int) INTS.getVolatile(array, index);
        } while (value > old && !INTS.compareAndSet(array, index, old, value));
        return old;
    }

    /** Raises an element to a value, if that is greater. */
    public static long max(long[] array, int index, long value) {
        long old;
        do {
            old = (long) LONGS.getVolatile(array, index);
        } while (value > old && !LONGS.compareAndSet(array, index, old, value));
        return old;
    }

    /** Clears the bits of an element that a value lacks. */
    public static int and(int[] array, int index, int value) {
        return (int) INTS.getAndBitwiseAnd(array, index, value);
    }

    /** Clears the bits of an element that a value lacks. */
    public static long and(long[] array, int index, long value) {
        return (long) LONGS.getAndBitwiseAnd(array, index, value);
    }

    /** Sets the bits of an element that a value has. */
    public static int or(int[] array, int index, int value) {
        return (int) INTS.getAndBitwiseOr(array, index, value);
    }

    /** Sets the bits of an element that a value has. */
    public static long or(long[] array, int index, long value) {
        return (long) LONGS.getAndBitwiseOr(array, index, value);
    }

    /** Flips the bits of an element that a value has. */
    public static int xor(int[] array, int index, int value) {
        return (int) INTS.getAndBitwiseXor(array, index, value);
    }

    /** Flips the bits of an element that a value has. */
    public static long xor(long[] array, int index, long value) {
        return (long) LONGS.getAndBitwiseXor(array, index, value);
    }

    /** Replaces an element. */
    public static int exchange(int[] array, int index, int value) {
        return (int) INTS.getAndSet(array, index, value);
    }

    /** Replaces an element. */
    public static long exchange(long[] array, int index, long value) {
        return (long) LONGS.getAndSet(array, index, value);
    }

    /** Replaces an element. */
    public static float exchange(float[] array, int index, float value) {
        return (float) FLOATS.getAndSet(array, index, value);
    }

    /** Replaces an element if it has the expected value. */
    public static int compareAndExchange(int[] array, int index, int expected, int value) {
        return (int) INTS.compareAndExchange(array, index, expected, value);
    }

    /** Replaces an element if it has the expected value. */
    public static long compareAndExchange(long[] array, int index, long expected, long value) {
        return (long) LONGS.compareAndExchange(array, index, expected, value);
    }
}
