package dev.sassafras.benchmarks.locks;

import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.stream.IntStream;

/** Every thread of a grid enters the same monitor, after a barrier. */
final class GridMonitor implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int blocks = small ? 8 : 800;
        int n = blocks * 256;
        int[] count = new int[1];
        return Problem.whole(
                n,
                device -> {
                    count[0] = 0;
                    return device.launch(Grid.blocks(blocks).threads(256), () -> {
                        Gpu.barrier();
                        add(count);
                    });
                },
                () -> {
                    count[0] = 0;
                    IntStream.range(0, n).parallel().forEach(i -> add(count));
                },
                Output.of(count));
    }

    private static void add(int[] count) {
        synchronized (count) {
            count[0]++;
        }
    }
}
