package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.graph.LaunchMemory;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What one launch has borrowed from its device. Closing stops the kernel, then gives everything back. */
final class LaunchResources implements LaunchMemory, AutoCloseable {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final NativeDevice device;
    private final HeapPool heaps;
    private final DeviceStream stream;
    private final List<Long> blocks = new ArrayList<>();
    private final List<Long> stagingBlocks = new ArrayList<>();
    private HeapPool.Heap heap;

    LaunchResources(NativeDevice device, HeapPool heaps) {
        this.device = device;
        this.heaps = heaps;
        this.stream = device.openStream();
    }

    @Override
    public DeviceStream stream() {
        return stream;
    }

    /** The caller closes it. */
    DeviceStream openSecondStream() {
        return device.openStream();
    }

    /** Waits for the kernel of a launch that has run for so long already. When this throws, closing stops it. */
    void await(Deadline deadline, long spentNanos) {
        long start = System.nanoTime();
        long remaining = deadline.remainingNanos(spentNanos);
        while (!stream.await(Math.min(remaining, POLL_NANOS))) {
            Deadline.checkInterrupt();
            remaining = deadline.remainingNanos(spentNanos + System.nanoTime() - start);
            if (remaining <= 0) {
                throw deadline.timedOut();
            }
        }
    }

    boolean isGpu() {
        return device.info().computeCapability() != 0;
    }

    int residentThreads() {
        return device.info().residentThreads();
    }

    HeapSettings heapSettings() {
        return heaps.settings;
    }

    @Override
    public long allocate(long bytes) {
        long address = heaps.allocateBeside(bytes, "The launch's data");
        blocks.add(address);
        return address;
    }

    @Override
    public long allocateStaging(long bytes) {
        long address = device.allocateStaging(bytes);
        if (address == 0) {
            throw new OutOfMemoryError("The host cannot spare " + bytes + " bytes for copies to and from the device");
        }
        stagingBlocks.add(address);
        return address;
    }

    /** Gives back any heap that it had, and does as {@link HeapPool#take}. No kernel may be running. */
    HeapPool.Heap replaceHeap(long least, long wanted) {
        giveBackHeap();
        heap = heaps.take(least, wanted);
        return heap;
    }

    /** Idle heaps are freed first, since a GPU takes its stacks from the same memory. */
    int maxStackBytes(int wanted) {
        if (device.maxStackBytes() < wanted) {
            heaps.freeIdle();
        }
        return device.maxStackBytes();
    }

    @Override
    public void close() {
        stream.close();
        giveBackHeap();
        for (long address : blocks) {
            device.free(address);
        }
        for (long address : stagingBlocks) {
            device.freeStaging(address);
        }
    }

    void giveBackHeap() {
        if (heap != null) {
            heaps.giveBack(heap);
            heap = null;
        }
    }
}
