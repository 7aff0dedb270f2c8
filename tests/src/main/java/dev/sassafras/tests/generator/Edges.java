package dev.sassafras.tests.generator;

import java.lang.reflect.Array;

/** The sweep's operands: the numbers at which operations and conversions change their ways. */
public final class Edges {
    /** Of each type. */
    public static final int COUNT = 24;

    private Edges() {}

    public static int[] ints() {
        return new int[] {
            0,
            1,
            -1,
            2,
            7,
            31,
            32,
            63,
            64,
            127,
            128,
            -128,
            -129,
            255,
            0x7fff,
            0x8000,
            0xffff,
            0x10000,
            16777217,
            0x3f800001,
            0x89abcdef,
            0x7f800000,
            Integer.MAX_VALUE,
            Integer.MIN_VALUE
        };
    }

    public static long[] longs() {
        return new long[] {
            0,
            1,
            -1,
            2,
            63,
            64,
            128,
            -129,
            255,
            0x8000,
            0xffff,
            Integer.MAX_VALUE,
            Integer.MIN_VALUE,
            1L << 31,
            0xffffffffL,
            1L << 32,
            (1L << 32) + 1,
            (1L << 53) + 1,
            0x1000001000000001L,
            0x3ff0000000000001L,
            0x89abcdef01234567L,
            0x7ff0000000000000L,
            Long.MAX_VALUE,
            Long.MIN_VALUE
        };
    }

    public static float[] floats() {
        return new float[] {
            0,
            -0f,
            1,
            -1,
            0.1f,
            0.5f,
            -0.5f,
            0.49999997f,
            2.5f,
            100.7f,
            -128.5f,
            255.5f,
            32768,
            65537.3f,
            8388609,
            0x1p31f,
            -0x1p31f,
            0x1p63f,
            Float.MIN_VALUE,
            Float.MIN_NORMAL,
            Float.MAX_VALUE,
            Float.POSITIVE_INFINITY,
            Float.NEGATIVE_INFINITY,
            Float.NaN
        };
    }

    public static double[] doubles() {
        return new double[] {
            0,
            -0d,
            1,
            -1,
            0.1,
            0.5,
            -0.5,
            1 + 0x1p-24,
            2.5,
            100.7,
            -128.5,
            65537.3,
            0x1p31 - 0.5,
            -0x1p31 - 1,
            0x1p52 + 1,
            0x1p63,
            1e-40,
            1e39,
            Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.NaN
        };
    }

    /** Gives each producer's results an array, so that the path of a difference names the producer and the operands. */
    public static Object[] byProducer(Object results, int producers) {
        Object[] arrays = new Object[producers];
        for (int producer = 0; producer < producers; producer++) {
            arrays[producer] = Array.newInstance(results.getClass().getComponentType(), COUNT * COUNT);
            for (int i = 0; i < COUNT * COUNT; i++) {
                System.arraycopy(results, i * producers + producer, arrays[producer], i, 1);
            }
        }
        return arrays;
    }
}
