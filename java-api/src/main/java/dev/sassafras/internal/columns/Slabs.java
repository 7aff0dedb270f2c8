package dev.sassafras.internal.columns;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.stage.LaunchMemory;

/** Cuts small pieces from a launch's memory, for many threads. */
final class Slabs {
    private static final long FIRST_BYTES = 256 << 10;
    private static final long MOST_BYTES = 32 << 20;
    private static final int CACHE_LINE = 128;

    /** It changes only while no thread takes. */
    LaunchMemory memory;

    private final boolean isStaging;
    private long next;
    private long end;
    private long takenBytes;

    Slabs(LaunchMemory memory, boolean isStaging) {
        this.memory = memory;
        this.isStaging = isStaging;
    }

    long take(long bytes) {
        long size = Layout.align(bytes, CACHE_LINE);
        synchronized (memory) {
            if (end - next < size) {
                // Powers of two, so that the pool's blocks serve the next launch however its threads take turns.
                long usual = Math.min(MOST_BYTES, Math.max(FIRST_BYTES, 2 * takenBytes));
                long slab = Long.highestOneBit(2 * Math.max(size, usual) - 1);
                next = isStaging ? memory.allocateStaging(slab) : memory.allocate(slab);
                end = next + slab;
            }
            takenBytes += size;
            next += size;
            return next - size;
        }
    }

    long takenBytes() {
        return takenBytes;
    }
}
