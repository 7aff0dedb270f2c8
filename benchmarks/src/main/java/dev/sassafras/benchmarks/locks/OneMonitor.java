package dev.sassafras.benchmarks.locks;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.stream.IntStream;

/** Every index enters the same monitor. */
final class OneMonitor implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 200_000;
        int[] totals = new int[2];
        return Problem.whole(
                n,
                device -> device.forEach(n, i -> add(totals, i)),
                () -> IntStream.range(0, n).parallel().forEach(i -> add(totals, i)),
                Output.of(totals));
    }

    private static void add(int[] totals, int i) {
        synchronized (totals) {
            totals[0]++;
            totals[1] = Math.max(totals[1], i * 7 % 1001);
        }
    }
}
