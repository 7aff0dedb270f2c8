package dev.sassafras.internal.jni;

/** A variant's code, loaded on one device until this or the device is closed. Streams may share it. */
public final class Program extends Handle implements AutoCloseable {
    private final NativeDevice device;

    Program(NativeDevice device, long handle) {
        super(handle);
        this.device = device;
    }

    /** A GPU compiles the code again, with fewer registers, the first time that a block is too large for it. */
    public GridLimits gridLimits(int blockSize, int sharedBytes) {
        return device.gridLimits(this, blockSize, sharedBytes);
    }

    /** Unloads the code once no launch runs it. */
    @Override
    public void close() {
        device.unload(this);
    }
}
