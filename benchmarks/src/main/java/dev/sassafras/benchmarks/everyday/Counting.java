package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.HashMap;
import java.util.Map;

/** Counts 200 numbers in a map. */
final class Counting implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = count(seeds[i]), Output.of(results));
    }

    private static int count(int seed) {
        Map<Integer, Integer> counts = new HashMap<>();
        int most = 0;
        for (int k = 0; k < 200; k++) {
            most = Math.max(most, counts.merge(Noise.bits(k, seed) % 300, 1, Integer::sum));
        }
        return counts.size() * 100 + most;
    }
}
