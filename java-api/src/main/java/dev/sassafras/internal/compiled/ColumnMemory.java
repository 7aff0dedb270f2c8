package dev.sassafras.internal.compiled;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;

/** The memory for what passes between a pipeline's kernels. Thread-safe. */
record ColumnMemory(NativeDevice device, HeapPool heaps, LaunchQueue queue) implements Column.Memory {
    /** A smaller array does better through staging memory. */
    private static final long LEAST_DIRECT_BYTES = 256 << 10;

    @Override
    public long allocate(long bytes) {
        return heaps.allocateBeside(bytes, "What passes between a pipeline's kernels");
    }

    @Override
    public void free(long address) {
        queue.await();
        device.free(address);
    }

    @Override
    public void zero(long address, long bytes) {
        try (DeviceStream stream = open()) {
            stream.zero(address, bytes);
            stream.finish();
        }
    }

    @Override
    public void upload(long address, Object array) {
        try (DeviceStream stream = open()) {
            stream.uploadArray(address, array);
        }
    }

    @Override
    public void download(Object array, long address, long bytes) {
        long staging = bytes < LEAST_DIRECT_BYTES ? device.allocateStaging(bytes) : 0;
        try (DeviceStream stream = open()) {
            if (staging == 0) {
                stream.downloadArray(array, address);
            } else {
                stream.download(staging, address, bytes);
                stream.finish();
                Raw.copyMemory(null, staging, array, Raw.arrayBaseOffset(array.getClass()), bytes);
            }
        } finally {
            device.freeStaging(staging);
        }
    }

    private DeviceStream open() {
        queue.await();
        return device.openStream();
    }
}
