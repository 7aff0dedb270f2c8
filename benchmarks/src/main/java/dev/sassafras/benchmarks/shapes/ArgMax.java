package dev.sassafras.benchmarks.shapes;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.stream.IntStream;

/** Finds the first of the greatest values, by a reduction over a record. */
final class ArgMax implements Benchmark {
    private record Best(int index, float value) {
        Best or(Best later) {
            return later.value > value ? later : this;
        }
    }

    @Override
    public Problem create(boolean small) {
        int n = small ? 5000 : 1 << 26;
        float[] values = Noise.floats(n, 1);
        int[] place = new int[1];
        Best none = new Best(-1, -1);
        return Problem.whole(
                n,
                device -> Launches.statsOf(
                        device,
                        on -> place[0] = on.reduce(n, none, i -> new Best(i, values[i]), Best::or)
                                .index()),
                () -> place[0] = IntStream.range(0, n)
                        .parallel()
                        .mapToObj(i -> new Best(i, values[i]))
                        .reduce(none, Best::or)
                        .index(),
                Output.of(place));
    }
}
