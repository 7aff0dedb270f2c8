package dev.sassafras.benchmarks.library;

import dev.sassafras.Atomics;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Counts how often each value of a byte occurs. */
final class Histogram implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 5000 : 1 << 28;
        byte[] values = Noise.bytes(n, 1);
        int[] bins = new int[256];
        return Problem.whole(
                n,
                device -> device.forEach(n, i -> Atomics.add(bins, values[i] & 0xff, 1)),
                () -> {
                    for (byte value : values) {
                        bins[value & 0xff]++;
                    }
                },
                Output.of(bins));
    }
}
