package dev.sassafras.benchmarks.library;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** Replaces each {@code int} with the sum of those up to it. */
final class Scan implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 5000 : 1 << 28;
        int[] values = Noise.ints(n, 1);
        return Problem.whole(
                n,
                device -> Launches.statsOf(device, on -> on.scan(values, Integer::sum)),
                () -> Arrays.parallelPrefix(values, Integer::sum),
                Output.of(values));
    }
}
