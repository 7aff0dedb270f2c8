package dev.sassafras.examples.grid;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Shared;

/** Counts bytes by value. Each block counts in shared memory, where atomic updates are cheap, and adds up once. */
public final class Histogram {
    private static final int BINS = 256;
    private static final int BYTES_A_BLOCK = 64 * BINS;

    private Histogram() {}

    /** Returns how often each unsigned value occurs. */
    public static int[] of(Device device, byte[] data) {
        int[] counts = new int[BINS];
        device.launch(Grid.blocks(data.length / BYTES_A_BLOCK + 1).threads(BINS), () -> {
            int[] blockCounts = Shared.ints(BINS);
            int thread = Gpu.threadIdxX();
            int start = Gpu.blockIdxX() * BYTES_A_BLOCK;
            int length = Math.min(BYTES_A_BLOCK, data.length - start);
            for (int i = thread; i < length; i += BINS) {
                Atomics.add(blockCounts, data[start + i] & 0xff, 1);
            }
            Gpu.barrier();
            Atomics.add(counts, thread, blockCounts[thread]);
        });
        return counts;
    }
}
