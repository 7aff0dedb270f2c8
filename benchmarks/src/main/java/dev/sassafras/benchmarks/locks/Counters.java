package dev.sassafras.benchmarks.locks;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Counts and adds up the odd values, in an {@code AtomicLong} and a {@code LongAdder}. */
final class Counters implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 1 << 24;
        int[] values = Noise.ints(n, 1);
        AtomicLong count = new AtomicLong();
        LongAdder sum = new LongAdder();
        Runnable clear = () -> {
            count.set(0);
            sum.reset();
        };
        return Problem.whole(
                n,
                device -> {
                    clear.run();
                    return device.forEach(n, i -> note(values[i], count, sum));
                },
                () -> {
                    clear.run();
                    IntStream.range(0, n).parallel().forEach(i -> note(values[i], count, sum));
                },
                new Output(2, i -> i == 0 ? count.get() : sum.sum()));
    }

    private static void note(int value, AtomicLong count, LongAdder sum) {
        if (value % 2 != 0) {
            count.incrementAndGet();
            sum.add(value);
        }
    }
}
