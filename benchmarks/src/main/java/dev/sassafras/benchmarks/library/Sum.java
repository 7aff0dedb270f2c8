package dev.sassafras.benchmarks.library;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Adds up floats. The twin is CUB's {@code DeviceReduce::Sum}, which is free to reorder them. */
final class Sum implements Benchmark {
    private static final int PARTS = 64;

    @Override
    public Problem create(boolean small) {
        int n = small ? 1 << 13 : 1 << 28;
        float[] values = Noise.floats(n, 1);
        float[] total = new float[1];
        return new Problem(
                List.of(n),
                1,
                1,
                List.of(Output.of(total)),
                device -> onDevice(device, values, total),
                stride -> total[0] = onJvm(values),
                Optional.empty());
    }

    private static LaunchStats onDevice(Device device, float[] values, float[] total) {
        LaunchStats[] stats = new LaunchStats[1];
        total[0] = device.withListener(launch -> stats[0] = launch)
                .reduceFloat(values.length, 0, i -> values[i], Float::sum);
        return stats[0];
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
