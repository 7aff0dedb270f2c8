package dev.sassafras.benchmarks;

import java.util.stream.IntStream;

/** Inputs that a twin can make too: the same numbers as {@code noise} in twin.cuh. */
public final class Noise {
    private Noise() {}

    /** Numbers from 0 up to 1. */
    public static float[] floats(int count, int seed) {
        float[] values = new float[count];
        IntStream.range(0, count).parallel().forEach(i -> values[i] = bits(i, seed) * 0x1p-24f);
        return values;
    }

    public static double[] doubles(int count, int seed) {
        return IntStream.range(0, count)
                .parallel()
                .mapToDouble(i -> bits(i, seed) * 0x1p-24)
                .toArray();
    }

    /** Numbers of 24 bits. */
    public static int[] ints(int count, int seed) {
        return IntStream.range(0, count).parallel().map(i -> bits(i, seed)).toArray();
    }

    public static byte[] bytes(int count, int seed) {
        byte[] values = new byte[count];
        IntStream.range(0, count).parallel().forEach(i -> values[i] = (byte) bits(i, seed));
        return values;
    }

    /** A number of 24 bits. */
    public static int bits(int i, int seed) {
        int bits = (i + seed * 0x632be5ab) * 0x9e3779b9;
        bits = (bits ^ bits >>> 15) * 0x85ebca6b;
        return (bits ^ bits >>> 13) >>> 8;
    }
}
