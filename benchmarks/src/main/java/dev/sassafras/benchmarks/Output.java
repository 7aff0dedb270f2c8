package dev.sassafras.benchmarks;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Numbers that a kernel writes, wherever it keeps them. A double holds every int and float exactly. */
public record Output(int length, IntToDoubleFunction element, double tolerance) {
    public Output(int length, IntToDoubleFunction element) {
        this(length, element, 0);
    }

    public static Output of(float[] values) {
        return new Output(values.length, i -> values[i]);
    }

    public static Output of(int[] values) {
        return new Output(values.length, i -> values[i]);
    }

    public static Output of(double[] values) {
        return new Output(values.length, i -> values[i]);
    }

    public static Output of(double[][] rows) {
        int width = rows[0].length;
        return new Output(rows.length * width, i -> rows[i / width][i % width]);
    }

    public static Output of(double[][][] planes) {
        return of(Arrays.stream(planes).flatMap(Arrays::stream).toArray(double[][]::new));
    }

    public static Output of(byte[] values) {
        return new Output(values.length, i -> values[i]);
    }

    /** For a kernel that calls {@code Math.sin} or its kin, whose last bit Java leaves open. */
    public Output within(double difference) {
        return new Output(length, element, difference);
    }

    /** Demands the JVM's output, to the bit unless there is a tolerance, in one row of every {@code stride}. */
    void requireEqual(Output jvm, int rows, int stride) {
        int share = length / rows;
        IntStream.range(0, Problem.sampled(rows, stride)).parallel().forEach(sample -> {
            int start = sample * stride * share;
            for (int i = start; i < start + share; i++) {
                double actual = element.applyAsDouble(i);
                double expected = jvm.element.applyAsDouble(i);
                if (Double.compare(actual, expected) != 0 && !(Math.abs(actual - expected) < tolerance)) {
                    throw new IllegalStateException(
                            "Element " + i + " is " + actual + ", but " + expected + " on the JVM");
                }
            }
        });
    }

    /** As {@code checksum} in twin.cuh: magnitudes weighted by their place, so that moving them changes it. */
    double checksum() {
        return IntStream.range(0, length)
                .parallel()
                .mapToDouble(i -> Math.abs(element.applyAsDouble(i)) * (i % 7 + 1))
                .sum();
    }
}
