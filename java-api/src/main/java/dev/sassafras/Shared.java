package dev.sassafras;

import dev.sassafras.internal.context.GridPlace;

/**
 * Ordinary arrays in a block's shared memory, under {@link Device#launch}.
 *
 * <p>Each call in the code stands for one array in each block, however often it runs. The array is zero when the block
 * begins. Its length must be the same in all threads. Storing it where it would outlive the block is a build error.
 */
public final class Shared {
    private Shared() {}

    /** Returns the block's array for this place in the code. */
    public static byte[] bytes(int length) {
        return GridPlace.current("Shared.bytes").sharedArray(byte[].class, Byte.BYTES, length);
    }

    /** Returns the block's array for this place in the code. */
    public static int[] ints(int length) {
        return GridPlace.current("Shared.ints").sharedArray(int[].class, Integer.BYTES, length);
    }

    /** Returns the block's array for this place in the code. */
    public static long[] longs(int length) {
        return GridPlace.current("Shared.longs").sharedArray(long[].class, Long.BYTES, length);
    }

    /** Returns the block's array for this place in the code. */
    public static float[] floats(int length) {
        return GridPlace.current("Shared.floats").sharedArray(float[].class, Float.BYTES, length);
    }

    /** Returns the block's array for this place in the code. */
    public static double[] doubles(int length) {
        return GridPlace.current("Shared.doubles").sharedArray(double[].class, Double.BYTES, length);
    }
}
