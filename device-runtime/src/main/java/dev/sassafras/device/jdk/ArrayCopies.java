package dev.sassafras.device.jdk;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Types;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.CopyMessages;

/**
 * Copies of arrays. They are loops over each type of element, rather than one over bytes, so that the flow analysis
 * sees what is read, written and moved; it keeps only the types that can occur.
 */
@Unchecked
final class ArrayCopies {
    private ArrayCopies() {}

    @AlwaysInline
    @Replaces("java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V")
    static void arraycopy(Object source, int from, Object target, int to, int count) {
        if (source instanceof boolean[] s && target instanceof boolean[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof byte[] s && target instanceof byte[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof short[] s && target instanceof short[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof char[] s && target instanceof char[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof int[] s && target instanceof int[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof long[] s && target instanceof long[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof float[] s && target instanceof float[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof double[] s && target instanceof double[] t) {
            copy(s, from, t, to, count);
        } else if (source instanceof Object[] s && target instanceof Object[] t) {
            copy(s, from, t, to, count);
        } else {
            throw CopyFailures.mismatch(source, target);
        }
    }

    /** Checks the ranges, and gives the direction in which an overlap does no harm: 1 or -1. */
    private static int step(int type, boolean same, int from, int sourceLength, int to, int targetLength, int count) {
        if ((from | to | count) < 0 || count > sourceLength - from || count > targetLength - to) {
            throw CopyFailures.outOfBounds(type, from, sourceLength, to, targetLength, count);
        }
        return same && from < to ? -1 : 1;
    }

    private static void copy(boolean[] source, int from, boolean[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(byte[] source, int from, byte[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        int done = step > 0 ? WordCopies.copyMost(source, from, target, to, count) : 0;
        for (int k = step > 0 ? done : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(short[] source, int from, short[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(char[] source, int from, char[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(int[] source, int from, int[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(long[] source, int from, long[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(float[] source, int from, float[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(double[] source, int from, double[] target, int to, int count) {
        int step = step(Raw.typeId(source), source == target, from, source.length, to, target.length, count);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            target[to + k] = source[from + k];
        }
    }

    private static void copy(Object[] source, int from, Object[] target, int to, int count) {
        int step = step(CopyMessages.OBJECT_ARRAY, source == target, from, source.length, to, target.length, count);
        boolean needsChecks = Raw.typeId(source) != Raw.typeId(target);
        for (int done = 0, k = step > 0 ? 0 : count - 1; done < count; done++, k += step) {
            if (needsChecks && !Types.canStore(target, source[from + k])) {
                throw CopyFailures.badElement(Raw.typeId(source), Raw.typeId(target));
            }
            target[to + k] = source[from + k];
        }
    }

    // The compiler calls these for an array's clone().

    static boolean[] copyOf(boolean[] original) {
        boolean[] copy = new boolean[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static byte[] copyOf(byte[] original) {
        byte[] copy = new byte[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static short[] copyOf(short[] original) {
        short[] copy = new short[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static char[] copyOf(char[] original) {
        char[] copy = new char[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static int[] copyOf(int[] original) {
        int[] copy = new int[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static long[] copyOf(long[] original) {
        long[] copy = new long[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static float[] copyOf(float[] original) {
        float[] copy = new float[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static double[] copyOf(double[] original) {
        double[] copy = new double[original.length];
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }

    static Object[] copyOf(Object[] original) {
        Object[] copy = Raw.newReferenceArray(Raw.typeId(original), original.length);
        for (int k = 0; k < original.length; k++) {
            copy[k] = original[k];
        }
        return copy;
    }
}
