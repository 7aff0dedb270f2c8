package dev.sassafras.internal.graph;

import java.util.ArrayList;
import java.util.List;

/** Keeps a walk's buffers for the next one: faulting fresh pages in takes as long as the walk itself. Thread-safe. */
public final class Scratch implements AutoCloseable {
    private static final int MAX_IDLE = 24;
    /** A buffer is not spent on a need that is this many times smaller. */
    private static final int MAX_WASTE = 4;

    /** The oldest first. */
    private final List<OffHeap> idle = new ArrayList<>();

    /** Returns an empty buffer, if possible one that has room for so many bytes already. */
    synchronized OffHeap take(long expectedBytes) {
        long most = Math.max(expectedBytes, OffHeap.FIRST_CAPACITY) * MAX_WASTE;
        OffHeap best = null;
        for (OffHeap buffer : idle) {
            if (buffer.capacity() >= expectedBytes && buffer.capacity() <= most) {
                best = buffer;
                most = buffer.capacity();
            }
        }
        return idle.remove(best) ? best : new OffHeap();
    }

    synchronized void giveBack(OffHeap buffer) {
        buffer.clear();
        idle.add(buffer);
        if (idle.size() > MAX_IDLE) {
            idle.remove(0).close();
        }
    }

    @Override
    public synchronized void close() {
        for (OffHeap buffer : idle) {
            buffer.close();
        }
        idle.clear();
    }
}
