package dev.sassafras.internal.jni;

/** A variant's code, loaded on one device until this or the device is closed. Streams may share it. */
public final class Program implements AutoCloseable {
    private final long device;
    final long handle;

    Program(long device, long handle) {
        this.device = device;
        this.handle = handle;
    }

    /**
     * What the device can take of a kernel of grid shape.
     *
     * @param sharedBytes the most that a block may have
     * @param concurrentBlocks how many blocks can run at once; 0 if one asks for too much
     */
    public record GridLimits(int sharedBytes, int concurrentBlocks) {}

    /** A GPU compiles the code again, with fewer registers, the first time that a block is too large for it. */
    public GridLimits gridLimits(int blockSize, int sharedBytes) {
        long both = gridLimitsOf(device, handle, blockSize, sharedBytes);
        return new GridLimits((int) (both >>> Integer.SIZE), (int) both);
    }

    /** Unloads the code once no launch runs it. */
    @Override
    public void close() {
        unload(device, handle);
    }

    private static native long gridLimitsOf(long device, long program, int blockSize, int sharedBytes);

    private static native void unload(long device, long program);
}
