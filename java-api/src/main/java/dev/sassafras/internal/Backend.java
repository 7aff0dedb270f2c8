package dev.sassafras.internal;

import java.util.concurrent.locks.ReentrantReadWriteLock;

/** What stands behind a {@code Device}. This class keeps closing apart from launching. */
public abstract class Backend {
    private final String name;
    private final ReentrantReadWriteLock lifetime = new ReentrantReadWriteLock();
    private volatile boolean closed;

    protected Backend(String name) {
        this.name = name;
    }

    public final String name() {
        return name;
    }

    /** Runs a launch of at least one index, between {@link #enter} and {@link #leave}. */
    public abstract Measurements execute(Launch launch, Deadline deadline);

    /** For a grid's kernel and blocks, between {@link #enter} and {@link #leave}. */
    public abstract int maxConcurrentBlocks(Launch launch);

    /** Frees everything. Called once, when no launch is under way. */
    protected abstract void release();

    /** Keeps the device open until {@link #leave}. */
    public final void enter() {
        // Trying never queues behind a close, which may be waiting for the very launch that this one is nested in.
        if (lifetime.readLock().tryLock()) {
            if (!closed) {
                return;
            }
            leave();
        }
        throw new IllegalStateException("The device " + name + " is closed");
    }

    public final void leave() {
        lifetime.readLock().unlock();
    }

    public final synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        lifetime.writeLock().lock();
        try {
            release();
        } finally {
            lifetime.writeLock().unlock();
        }
    }
}
