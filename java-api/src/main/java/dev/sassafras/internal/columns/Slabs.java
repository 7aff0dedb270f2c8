package dev.sassafras.internal.columns;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.stage.LaunchMemory;
import java.util.concurrent.atomic.AtomicLong;

/** Cuts small pieces from a launch's memory, for many threads. */
final class Slabs {
    private static final long FIRST_BYTES = 256 << 10;
    private static final long MOST_BYTES = 32 << 20;
    private static final int CACHE_LINE = 128;

    /** It changes only while no thread takes. */
    LaunchMemory memory;

    private final boolean isStaging;
    private final AtomicLong takenBytes = new AtomicLong();
    private volatile Slab slab = new Slab(new AtomicLong(), -1);

    private record Slab(AtomicLong next, long end) {}

    Slabs(LaunchMemory memory, boolean isStaging) {
        this.memory = memory;
        this.isStaging = isStaging;
    }

    long take(long bytes) {
        long size = Layout.align(bytes, CACHE_LINE);
        long taken = takenBytes.getAndAdd(size);
        for (Slab tried = slab; ; tried = replace(tried, size, taken)) {
            long start = tried.next.getAndAdd(size);
            if (start + size <= tried.end) {
                return start;
            }
        }
    }

    long takenBytes() {
        return takenBytes.get();
    }

    private Slab replace(Slab full, long size, long taken) {
        synchronized (memory) {
            if (slab == full) {
                // Powers of two, so that the pool's blocks serve the next launch however its threads take turns.
                long usual = Math.min(MOST_BYTES, Math.max(FIRST_BYTES, taken));
                long bytes = Long.highestOneBit(2 * Math.max(size, usual) - 1);
                long start = isStaging ? memory.allocateStaging(bytes) : memory.allocate(bytes);
                slab = new Slab(new AtomicLong(start), start + bytes);
            }
            return slab;
        }
    }
}
