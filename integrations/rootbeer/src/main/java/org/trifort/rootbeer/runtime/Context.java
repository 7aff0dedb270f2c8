package org.trifort.rootbeer.runtime;

import java.io.Closeable;
import java.util.List;

/**
 * Runs kernels on one device, one run after another. Any host thread may use it.
 *
 * <p>Each run sends the kernel's objects and the static fields that it uses, and writes them back. If threads fail, the
 * exception of the lowest is thrown as itself, and nothing is written back. A run that the device cannot carry out is
 * a {@link CudaErrorException}.
 */
public interface Context extends Closeable, StatsHistory {
    GpuDevice getDevice();

    /** Sets the object that every thread of {@link #run()} runs. */
    void setKernel(Kernel kernel);

    /** Has no effect: any context can run a list. */
    void setUsingHandles(boolean value);

    /** Has no effect: each run takes the memory that it needs. */
    void setMemorySize(long bytes);

    /** Has no effect. */
    void setCacheConfig(CacheConfig config);

    /** Has no effect: transfers are always checked. */
    void useCheckedMemory();

    /** Sets the shape of later runs. Without one, a list runs in blocks of 256. */
    void setThreadConfig(ThreadConfig config);

    void setThreadConfig(int threadCountX, int blockCountX, int numThreads);

    void setThreadConfig(int threadCountX, int threadCountY, int blockCountX, int blockCountY, int numThreads);

    void setThreadConfig(
            int threadCountX, int threadCountY, int threadCountZ, int blockCountX, int blockCountY, int numThreads);

    /** Has no effect: the first run loads the kernel. */
    void buildState();

    void run();

    /** Each thread runs the item of its id. The items may be of different classes. */
    void run(List<Kernel> items);

    /** The kernel's objects belong to the run until {@link GpuFuture#take} returns. */
    GpuFuture runAsync();

    GpuFuture runAsync(List<Kernel> items);

    /** {@return the most bytes that a run so far has moved in one direction} */
    long getRequiredMemory();

    /** {@return the figures of the last run that succeeded} */
    @Override
    StatsRow getStats();

    /** Waits for the runs that are under way. */
    @Override
    void close();

    /** From Rootbeer 1.1. Has no effect. */
    void init();

    /** From Rootbeer 1.1. Has no effect. */
    void init(long bytes);

    /** From Rootbeer 1.1: as {@link #getRequiredMemory}. */
    long size();

    /** From Rootbeer 1.1. */
    void run(Kernel template, ThreadConfig config);

    /** From Rootbeer 1.1. */
    void run(List<Kernel> items, ThreadConfig config);
}
