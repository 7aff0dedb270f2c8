package dev.sassafras;

import dev.sassafras.internal.jvm.KernelThread;

/** What a kernel can ask about the thread that runs it. */
public final class Gpu {
    private Gpu() {}

    /**
     * Tells compiled code from Java methods.
     *
     * @return true on the devices {@code gpu} and {@code cpu}; false on {@code jvm} and outside kernels
     */
    public static boolean isOnDevice() {
        return false;
    }

    /**
     * Returns this thread's index: the index in a range, {@code y * width + x} in a rectangle, or the place in a list.
     *
     * @return the index
     * @throws IllegalStateException outside a kernel
     */
    public static int threadId() {
        return KernelThread.currentIndex();
    }
}
