package dev.sassafras.internal.stage;

import dev.sassafras.internal.jni.DeviceStream;

/** The memory and the stream of one launch. What it gives stays valid until the launch is over. */
public interface LaunchMemory {
    DeviceStream stream();

    /** Whether the host may use the device's memory where it lies. */
    boolean isHosts();

    /** Device memory, not zeroed. Throws {@link OutOfMemoryError} if there is not enough. */
    long allocate(long bytes);

    /** Staging memory, not zeroed. Throws {@link OutOfMemoryError} if there is not enough. */
    long allocateStaging(long bytes);
}
