package dev.sassafras.internal.jvm;

/** A thread of the {@code jvm} device, which knows the index that it is running. */
public final class KernelThread extends Thread {
    int index;
    /** Null unless it runs a thread of a grid. */
    GridThread inGrid;

    KernelThread(Runnable work) {
        super(null, work, "sassafras-jvm", 0, false);
        // A kernel that never ends must not keep the program alive.
        setDaemon(true);
    }

    public static int currentIndex() {
        if (Thread.currentThread() instanceof KernelThread thread) {
            return thread.index;
        }
        throw new IllegalStateException("Gpu.threadId() was called outside a kernel");
    }
}
