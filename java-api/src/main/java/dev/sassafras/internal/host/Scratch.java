package dev.sassafras.internal.host;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a walk's buffers for the next one: faulting fresh pages in takes as long as the walk itself. It may keep their
 * contents too. Thread-safe.
 */
public final class Scratch implements AutoCloseable {
    private static final int MAX_IDLE = 24;
    /** A buffer is not spent on a need that is this many times smaller. */
    private static final int MAX_WASTE = 4;

    private static final int MAX_SHELVED = 16;
    /** Beyond this, only the latest two stay. */
    private static final long MAX_SHELVED_BYTES = 256 << 20;

    /** The oldest first. */
    private final List<Idle> idle = new ArrayList<>();

    private final List<Shelved> shelf = new ArrayList<>();

    private record Idle(OffHeap buffer, long sinceNanos) {}

    private record Shelved(Object key, WeakReference<Object> owner, List<OffHeap> buffers, long sinceNanos) {
        long bytes() {
            return buffers.stream().mapToLong(OffHeap::capacity).sum();
        }
    }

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

    /** Takes buffers that are still of use to their owner. It does not keep the owner, or its objects, alive. */
    public synchronized void shelve(Object key, Object owner, List<OffHeap> buffers) {
        shelf.add(new Shelved(key, new WeakReference<>(owner), buffers, System.nanoTime()));
        while (shelf.size() > MAX_SHELVED
                || shelf.size() > 2 && shelf.stream().mapToLong(Shelved::bytes).sum() > MAX_SHELVED_BYTES) {
            shelf.remove(0).buffers.forEach(this::giveBack);
        }
    }

    /** Returns the latest owner under the key, which then has its buffers again; or null if there is none, or no longer. */
    public synchronized Object unshelve(Object key) {
        for (int i = shelf.size() - 1; i >= 0; i--) {
            if (shelf.get(i).key == key) {
                Shelved found = shelf.remove(i);
                Object owner = found.owner.get();
                if (owner == null) {
                    found.buffers.forEach(this::giveBack);
                }
                return owner;
            }
        }
        return null;
    }

    /** Frees the buffers that have not been used after that time. */
    public synchronized void freeIdleSince(long nanos) {
        while (!shelf.isEmpty() && shelf.get(0).sinceNanos - nanos <= 0) {
            shelf.remove(0).buffers.forEach(OffHeap::close);
        }
        while (!idle.isEmpty() && idle.get(0).sinceNanos - nanos <= 0) {
            idle.remove(0).buffer.close();
        }
    }

    @Override
    public synchronized void close() {
        freeIdleSince(System.nanoTime());
    }
}
