package org.trifort.rootbeer.runtime;

/** The thread that the host stands for when it calls {@code gpuMethod} itself: at first, the only one of its grid. */
final class HostThread {
    static boolean isOnGpu;
    static int threadIdxX;
    static int threadIdxY;
    static int threadIdxZ;
    static int blockIdxX;
    static int blockIdxY;
    static int blockDimX = 1;
    static int blockDimY = 1;
    static int blockDimZ = 1;
    static long gridDimX = 1;
    static long gridDimY = 1;

    static final int[] SHARED_WORDS = new int[SharedMemory.WORDS];
    static final SharedObjects SHARED_OBJECTS = new SharedObjects(1);

    private HostThread() {}
}
