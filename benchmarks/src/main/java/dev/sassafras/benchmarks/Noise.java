package dev.sassafras.benchmarks;

import java.util.Arrays;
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

    /** The numbers of {@link #doubles}, row by row. */
    public static double[][] matrix(int rows, int columns, int seed) {
        double[] all = doubles(rows * columns, seed);
        double[][] matrix = new double[rows][];
        Arrays.setAll(matrix, row -> Arrays.copyOfRange(all, row * columns, (row + 1) * columns));
        return matrix;
    }

    public static double[][][] cube(int side, int seed) {
        double[][] rows = matrix(side * side, side, seed);
        double[][][] cube = new double[side][][];
        Arrays.setAll(cube, plane -> Arrays.copyOfRange(rows, plane * side, (plane + 1) * side));
        return cube;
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
