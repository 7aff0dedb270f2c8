package dev.sassafras.benchmarks.library;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Launches;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.stream.IntStream;

/** Adds up floats. CUB is free to reorder them. */
final class Sum implements Benchmark {
    private static final int PARTS = 64;

    @Override
    public Problem create(boolean small) {
        int n = small ? 1 << 13 : 1 << 28;
        float[] values = Noise.floats(n, 1);
        float[] total = new float[1];
        return Problem.whole(
                n,
                device -> Launches.statsOf(device, on -> total[0] = on.reduceFloat(n, 0, i -> values[i], Float::sum)),
                () -> total[0] = onJvm(values),
                Output.of(total));
    }

    private static float onJvm(float[] values) {
        int length = values.length / PARTS;
        float[] parts = new float[PARTS];
        IntStream.range(0, PARTS).parallel().forEach(part -> parts[part] = pairwise(values, part * length, length));
        return pairwise(parts, 0, PARTS);
    }

    /** The count is a power of two, and at least 2. */
    private static float pairwise(float[] values, int first, int count) {
        int half = count / 2;
        return half == 1
                ? values[first] + values[first + 1]
                : pairwise(values, first, half) + pairwise(values, first + half, half);
    }
}
