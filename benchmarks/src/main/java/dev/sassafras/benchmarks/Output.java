package dev.sassafras.benchmarks;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Numbers that a kernel writes, wherever it keeps them. A double holds every int and float exactly. */
public record Output(int length, IntToDoubleFunction element) {
    public static Output of(float[] values) {
        return new Output(values.length, i -> values[i]);
    }

    public static Output of(int[] values) {
        return new Output(values.length, i -> values[i]);
    }

    /** Demands the same bits as the JVM's output in one row of every {@code stride}. */
    void requireEqual(Output jvm, int rows, int stride) {
        int share = length / rows;
        IntStream.range(0, Problem.sampled(rows, stride)).parallel().forEach(sample -> {
            int start = sample * stride * share;
            for (int i = start; i < start + share; i++) {
                double actual = element.applyAsDouble(i);
                double expected = jvm.element.applyAsDouble(i);
                if (Double.compare(actual, expected) != 0) {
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
