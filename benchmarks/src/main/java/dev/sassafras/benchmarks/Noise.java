package dev.sassafras.benchmarks;

import java.util.stream.IntStream;

/** Inputs that a twin can make too: the same numbers as {@code noise} in twin.cuh. */
public final class Noise {
    private Noise() {}

    /** Numbers from 0 up to 1. */
    public static float[] floats(int count, int seed) {
        float[] values = new float[count];
        IntStream.range(0, count).parallel().forEach(i -> {
            int bits = (i + seed * 0x632be5ab) * 0x9e3779b9;
            bits = (bits ^ bits >>> 15) * 0x85ebca6b;
            values[i] = ((bits ^ bits >>> 13) >>> 8) * 0x1p-24f;
        });
        return values;
    }
}
