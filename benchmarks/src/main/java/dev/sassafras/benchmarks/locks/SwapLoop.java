package dev.sassafras.benchmarks.locks;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Every index updates the same word, by a loop of compare-and-sets. */
final class SwapLoop implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 200_000;
        AtomicLong sum = new AtomicLong();
        return Problem.whole(
                n,
                device -> {
                    sum.set(0);
                    return device.forEach(n, i -> add(sum, i));
                },
                () -> {
                    sum.set(0);
                    IntStream.range(0, n).parallel().forEach(i -> add(sum, i));
                },
                new Output(1, i -> sum.get()));
    }

    private static void add(AtomicLong sum, int i) {
        sum.updateAndGet(old -> (old + i) % 1_000_003);
    }
}
