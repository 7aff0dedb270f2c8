package dev.sassafras.internal.fused;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Takes all elements out of a stream that the function of a {@code flatMap} has given. Null stands for none. */
final class Inner {
    private Inner() {}

    static Object[] toArray(Stream<?> inner) {
        if (inner == null) {
            return null;
        }
        Object[] elements = inner.sequential().toArray();
        inner.close();
        return elements;
    }

    static int[] toArray(IntStream inner) {
        if (inner == null) {
            return null;
        }
        int[] elements = inner.sequential().toArray();
        inner.close();
        return elements;
    }

    static long[] toArray(LongStream inner) {
        if (inner == null) {
            return null;
        }
        long[] elements = inner.sequential().toArray();
        inner.close();
        return elements;
    }

    static double[] toArray(DoubleStream inner) {
        if (inner == null) {
            return null;
        }
        double[] elements = inner.sequential().toArray();
        inner.close();
        return elements;
    }
}
