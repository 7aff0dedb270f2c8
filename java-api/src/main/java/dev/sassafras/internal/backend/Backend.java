package dev.sassafras.internal.backend;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** What stands behind a {@code Device}. This class keeps closing apart from launching. */
public abstract class Backend {
    private final String name;
    private final ReentrantReadWriteLock lifetime = new ReentrantReadWriteLock();
    private final AsyncWork asyncWork = new AsyncWork();
    private final Set<Thread> borrowers = ConcurrentHashMap.newKeySet();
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
    public abstract int maxConcurrentBlocks(GridLaunch launch);

    /** Keeps the graphs of these roots, between {@link #enter} and {@link #leave}. */
    public abstract Residence keep(List<Object> roots);

    /** Begins an empty sequence of launches, between {@link #enter} and {@link #leave}. */
    public Replay record() {
        return new Replay(this);
    }

    /** Runs code of the user's that must not use this device, between {@link #enter} and {@link #leave}. */
    public final void whileLent(Runnable work) {
        borrowers.add(Thread.currentThread());
        try {
            work.run();
        } finally {
            borrowers.remove(Thread.currentThread());
        }
    }

    /** The single device on which data stays between launches. */
    public Backend home() {
        return this;
    }

    /** Null if kernels work in the Java heap. */
    public Column.Memory columnMemory() {
        return null;
    }

    /** Whether a block's threads run side by side, so that work is best shared out by blocks. */
    public boolean favoursBlocks() {
        return false;
    }

    public final <T> CompletableFuture<T> async(Supplier<? extends T> work) {
        refuseBorrower();
        CompletableFuture<T> future = asyncWork.submit(work);
        if (future == null) {
            throw closedError();
        }
        return future;
    }

    /** Frees everything. Called once, when no launch is under way. */
    protected abstract void release();

    /** Keeps the device open until {@link #leave}. */
    public final void enter() {
        refuseBorrower();
        // Trying never queues behind a close, which may be waiting for the very launch that this one is nested in.
        if (lifetime.readLock().tryLock()) {
            if (!closed) {
                asyncWork.enterDevice();
                return;
            }
            lifetime.readLock().unlock();
        }
        throw closedError();
    }

    public final void leave() {
        asyncWork.leaveDevice();
        lifetime.readLock().unlock();
    }

    public final void close() {
        asyncWork.close();
        closeOnce();
    }

    final boolean isClosed() {
        return closed;
    }

    /** Its work would not be ordered with the other library's, or would wait for the loan to end. */
    public final void refuseBorrower() {
        if (!borrowers.isEmpty() && borrowers.contains(Thread.currentThread())) {
            throw new IllegalStateException("The device " + name + " cannot be used within Resident.lend");
        }
    }

    private IllegalStateException closedError() {
        return new IllegalStateException("The device " + name + " is closed");
    }

    private synchronized void closeOnce() {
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
