package dev.sassafras.internal.host;

import java.util.ArrayList;
import java.util.List;

/** Keeps a walk's buffers for the next one: faulting fresh pages in takes as long as the walk itself. Thread-safe. */
public final class Scratch implements AutoCloseable {
    private static final int MAX_IDLE = 24;
    /** A buffer is not spent on a need that is this many times smaller. */
    private static final int MAX_WASTE = 4;

    /** The oldest first. */
    private final List<Idle> idle = new ArrayList<>();

    private record Idle(OffHeap buffer, long sinceNanos) {}

    /** Returns an empty buffer, if possible one that has room for so many bytes already. */
    public synchronized OffHeap take(long expectedBytes) {
        long most = Math.max(expectedBytes, OffHeap.FIRST_CAPACITY) * MAX_WASTE;
        int best = -1;
        for (int i = 0; i < idle.size(); i++) {
            long capacity = idle.get(i).buffer.capacity();
            if (capacity >= expectedBytes && capacity <= most) {
                best = i;
                most = capacity;
            }
        }
        return best >= 0 ? idle.remove(best).buffer : new OffHeap();
    }

    public synchronized void giveBack(OffHeap buffer) {
        buffer.clear();
        idle.add(new Idle(buffer, System.nanoTime()));
        if (idle.size() > MAX_IDLE) {
            idle.remove(0).buffer.close();
        }
    }

    /** Frees the buffers that have not been used after that time. */
    public synchronized void freeIdleSince(long nanos) {
        while (!idle.isEmpty() && idle.get(0).sinceNanos - nanos <= 0) {
            idle.remove(0).buffer.close();
        }
    }

    @Override
    public synchronized void close() {
        freeIdleSince(System.nanoTime());
    }
}
