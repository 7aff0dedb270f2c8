package dev.sassafras;

import dev.sassafras.internal.context.GridPlace;
import dev.sassafras.internal.context.KernelContext;

/**
 * What a kernel can ask about the thread that runs it, and how threads wait for each other. All but {@link
 * #isOnDevice} and {@link #threadId} work only under {@link Device#launch}. Places count from 0.
 */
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
     * In a grid it is the linear block times the block's size plus the linear thread, with x fastest.
     *
     * @throws IllegalStateException outside a kernel
     */
    public static int threadId() {
        return KernelContext.current("Gpu.threadId").index;
    }

    /** Returns this thread's place in its block along x. */
    public static int threadIdxX() {
        return GridPlace.current("Gpu.threadIdxX").threadIndex(0);
    }

    /** Returns this thread's place in its block along y. */
    public static int threadIdxY() {
        return GridPlace.current("Gpu.threadIdxY").threadIndex(1);
    }

    /** Returns this thread's place in its block along z. */
    public static int threadIdxZ() {
        return GridPlace.current("Gpu.threadIdxZ").threadIndex(2);
    }

    /** Returns this block's place in the grid along x. */
    public static int blockIdxX() {
        return GridPlace.current("Gpu.blockIdxX").blockIndex(0);
    }

    /** Returns this block's place in the grid along y. */
    public static int blockIdxY() {
        return GridPlace.current("Gpu.blockIdxY").blockIndex(1);
    }

    /** Returns this block's place in the grid along z. */
    public static int blockIdxZ() {
        return GridPlace.current("Gpu.blockIdxZ").blockIndex(2);
    }

    /** Returns the number of a block's threads along x. */
    public static int blockDimX() {
        return GridPlace.current("Gpu.blockDimX").threads(0);
    }

    /** Returns the number of a block's threads along y. */
    public static int blockDimY() {
        return GridPlace.current("Gpu.blockDimY").threads(1);
    }

    /** Returns the number of a block's threads along z. */
    public static int blockDimZ() {
        return GridPlace.current("Gpu.blockDimZ").threads(2);
    }

    /** Returns the number of blocks along x. */
    public static int gridDimX() {
        return GridPlace.current("Gpu.gridDimX").blocks(0);
    }

    /** Returns the number of blocks along y. */
    public static int gridDimY() {
        return GridPlace.current("Gpu.gridDimY").blocks(1);
    }

    /** Returns the number of blocks along z. */
    public static int gridDimZ() {
        return GridPlace.current("Gpu.gridDimZ").blocks(2);
    }

    /**
     * Waits until every thread of the block has come to a barrier, wherever in the code, or has returned. Each then
     * sees what the others wrote before. If a thread of the block has failed, the block ends here.
     */
    public static void barrier() {
        GridPlace.current("Gpu.barrier").barrier();
    }

    /**
     * Does for the whole grid what {@link #barrier} does for a block. The launch fails with a {@link DeviceException}
     * if the grid has more blocks than {@link Device#maxConcurrentBlocks}.
     */
    public static void gridBarrier() {
        GridPlace.current("Gpu.gridBarrier").gridBarrier();
    }

    /**
     * Arrives at one of the block's named barriers, and goes on. Those who wait there will see what this thread has
     * written so far.
     *
     * @param barrier the barrier's number, from 0 to 15
     * @param threads how many arrivals open it, the same for all of them; a thread that has returned is not counted
     * @throws IllegalArgumentException if there is no such barrier, or the block has fewer threads
     */
    public static void arrive(int barrier, int threads) {
        GridPlace.current("Gpu.arrive").arrive(barrier, threads, false);
    }

    /**
     * {@linkplain #arrive Arrives} at a named barrier, and waits until it opens. It is then ready for its next round.
     * If a thread of the block fails before that, this one ends here.
     *
     * @param barrier the barrier's number, from 0 to 15
     * @param threads how many arrivals open it
     * @throws IllegalArgumentException if there is no such barrier, or the block has fewer threads
     */
    public static void arriveAndWait(int barrier, int threads) {
        GridPlace.current("Gpu.arriveAndWait").arrive(barrier, threads, true);
    }
}
