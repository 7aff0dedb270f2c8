package dev.sassafras.internal.jni;

/** A variant's code, loaded on one device until this or the device is closed. Streams may share it. */
public final class Program implements AutoCloseable {
    private final long device;
    final long handle;

    Program(long device, long handle) {
        this.device = device;
        this.handle = handle;
    }

    /** Unloads the code once no launch runs it. */
    @Override
    public void close() {
        unload(device, handle);
    }

    private static native void unload(long device, long program);
}
