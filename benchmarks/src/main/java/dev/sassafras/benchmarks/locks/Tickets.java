package dev.sassafras.benchmarks.locks;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Gathers the odd values, each at the place that an {@code AtomicInteger} gives it. */
final class Tickets implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 1 << 24;
        int[] values = Noise.ints(n, 1);
        int[] odd = new int[n];
        AtomicInteger next = new AtomicInteger();
        return Problem.whole(
                n,
                device -> {
                    next.set(0);
                    return device.forEach(n, i -> gather(values[i], odd, next));
                },
                () -> {
                    next.set(0);
                    IntStream.range(0, n).parallel().forEach(i -> gather(values[i], odd, next));
                },
                new Output(1, i -> Arrays.stream(odd).asLongStream().sum()));
    }

    private static void gather(int value, int[] odd, AtomicInteger next) {
        if (value % 2 != 0) {
            odd[next.getAndIncrement()] = value;
        }
    }
}
