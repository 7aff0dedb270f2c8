package org.trifort.rootbeer.runtime;

/** The shape of a run. Threads whose id is {@code numThreads} or more exit at once. */
public class ThreadConfig {
    private final int threadCountX;
    private final int threadCountY;
    private final int threadCountZ;
    private final int blockCountX;
    private final int blockCountY;
    private final int numThreads;

    public ThreadConfig(
            int threadCountX, int threadCountY, int threadCountZ, int blockCountX, int blockCountY, int numThreads) {
        this.threadCountX = threadCountX;
        this.threadCountY = threadCountY;
        this.threadCountZ = threadCountZ;
        this.blockCountX = blockCountX;
        this.blockCountY = blockCountY;
        this.numThreads = numThreads;
    }

    /** From Rootbeer 1.1. */
    public ThreadConfig(int blockShapeX, int gridShapeX, int numThreads) {
        this(blockShapeX, 1, 1, gridShapeX, 1, numThreads);
    }

    public int getThreadCountX() {
        return threadCountX;
    }

    public int getThreadCountY() {
        return threadCountY;
    }

    public int getThreadCountZ() {
        return threadCountZ;
    }

    public int getBlockCountX() {
        return blockCountX;
    }

    public int getBlockCountY() {
        return blockCountY;
    }

    public int getNumThreads() {
        return numThreads;
    }

    /** From Rootbeer 1.1: the threads of a block. */
    public int getBlockShapeX() {
        return threadCountX;
    }

    /** From Rootbeer 1.1: the blocks. */
    public int getGridShapeX() {
        return blockCountX;
    }
}
