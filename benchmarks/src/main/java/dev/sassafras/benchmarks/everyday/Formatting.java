package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Locale;

/** Formats a line of a report. */
final class Formatting implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(
                n,
                i -> results[i] = String.format(Locale.ROOT, "%-8s %6d %9.2f", "row", i, seeds[i] / 700.0)
                        .hashCode(),
                Output.of(results));
    }
}
