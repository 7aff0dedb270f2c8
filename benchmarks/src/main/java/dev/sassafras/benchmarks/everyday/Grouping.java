package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Groups 32 sales by their region, with a stream. */
final class Grouping implements Benchmark {
    private record Sale(int region, int units) {}

    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = bestRegion(seeds[i]), Output.of(results));
    }

    private static int bestRegion(int seed) {
        Map<Integer, Integer> units = IntStream.range(0, 32)
                .mapToObj(k -> new Sale(Noise.bits(k, seed) % 6, Noise.bits(k + 32, seed) % 100))
                .filter(sale -> sale.units() > 10)
                .collect(Collectors.groupingBy(Sale::region, Collectors.summingInt(Sale::units)));
        return units.values().stream().max(Comparator.naturalOrder()).orElse(0);
    }
}
