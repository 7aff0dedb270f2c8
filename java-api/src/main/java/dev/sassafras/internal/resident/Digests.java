package dev.sassafras.internal.resident;

/** Tells whether contents have changed. {@code Arrays.hashCode} would not: it misses filling 1,024 doubles with 1. */
public final class Digests {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Digests() {}

    public static long mix(long digest, long bits) {
        return Long.rotateLeft((digest + 1 ^ bits) * GOLDEN_RATIO, 29);
    }

    /** References count by identity. */
    public static long ofArray(Object array) {
        long digest = 0;
        if (array instanceof Object[] elements) {
            for (Object element : elements) {
                digest = mix(digest, System.identityHashCode(element));
            }
        } else if (array instanceof double[] elements) {
            for (double element : elements) {
                digest = mix(digest, Double.doubleToRawLongBits(element));
            }
        } else if (array instanceof float[] elements) {
            for (float element : elements) {
                digest = mix(digest, Float.floatToRawIntBits(element));
            }
        } else if (array instanceof long[] elements) {
            for (long element : elements) {
                digest = mix(digest, element);
            }
        } else if (array instanceof int[] elements) {
            for (int element : elements) {
                digest = mix(digest, element);
            }
        } else if (array instanceof short[] elements) {
            for (short element : elements) {
                digest = mix(digest, element);
            }
        } else if (array instanceof char[] elements) {
            for (char element : elements) {
                digest = mix(digest, element);
            }
        } else if (array instanceof byte[] elements) {
            for (byte element : elements) {
                digest = mix(digest, element);
            }
        } else {
            for (boolean element : (boolean[]) array) {
                digest = mix(digest, element ? 1 : 0);
            }
        }
        return digest;
    }
}
