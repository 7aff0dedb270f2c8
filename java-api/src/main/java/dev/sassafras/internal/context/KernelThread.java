package dev.sassafras.internal.context;

/** A thread of the {@code jvm} device. */
public final class KernelThread extends Thread {
    /** Null between kernels. */
    KernelContext context;

    public KernelThread(Runnable work) {
        super(null, work, "sassafras-jvm", 0, false);
        // A kernel that never ends must not keep the program alive.
        setDaemon(true);
        setContextClassLoader(null);
    }
}
