package dev.sassafras.benchmarks.locks;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;

/** Counts 10,000 keys in a concurrent map that starts empty. */
final class SharedCounts implements Benchmark {
    private static final int KEYS = 10_000;

    private static final class Tally {
        ConcurrentHashMap<Integer, Integer> counts;

        void add(int key) {
            counts.merge(key % KEYS, 1, Integer::sum);
        }

        void clear() {
            counts = new ConcurrentHashMap<>();
        }
    }

    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 1 << 19;
        int[] keys = Noise.ints(n, 1);
        Tally tally = new Tally();
        return Problem.whole(
                n,
                device -> {
                    tally.clear();
                    return device.forEach(n, i -> tally.add(keys[i]));
                },
                () -> {
                    tally.clear();
                    Arrays.stream(keys).parallel().forEach(tally::add);
                },
                new Output(KEYS, key -> tally.counts.getOrDefault(key, 0)));
    }
}
