package dev.sassafras.internal.jvm;

/** A thread of the {@code jvm} device. */
final class KernelThread extends Thread {
    /** Null between kernels. */
    KernelContext context;

    KernelThread(Runnable work) {
        super(null, work, "sassafras-jvm", 0, false);
        // A kernel that never ends must not keep the program alive.
        setDaemon(true);
        setContextClassLoader(null);
    }
}
