package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.stage.LaunchMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What one launch has borrowed from its device. Closing stops the kernel, then gives everything back. */
final class LaunchResources implements LaunchMemory, AutoCloseable {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** A kernel that takes longer to stop is waiting behind another, and has not begun. */
    private static final long STOPPING_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final NativeDevice device;
    private final HeapPool heaps;
    private final DeviceStream stream;
    private final Watch watch;
    private final List<Long> blocks = new ArrayList<>();
    private final List<Long> stagingBlocks = new ArrayList<>();
    private HeapPool.Heap heap;

    LaunchResources(NativeDevice device, HeapPool heaps) {
        this.device = device;
        this.heaps = heaps;
        this.stream = device.openStream();
        this.watch = new Watch(stream.signals());
    }

    @Override
    public DeviceStream stream() {
        return stream;
    }

    /** The caller closes it. */
    DeviceStream openSecondStream() {
        return device.openStream();
    }

    /** Call this before queueing a kernel, for a launch whose kernels have run for so long already. */
    void watch(Deadline deadline, long spentNanos) {
        deadline.check(spentNanos);
        watch.begin(deadline, spentNanos);
    }

    /**
     * Waits for a watched kernel, and returns for how long it ran. When this throws, closing stops it.
     *
     * @param meanwhile null, or called every few milliseconds; it may throw
     */
    long awaitKernel(Runnable meanwhile) {
        while (!stream.await(POLL_NANOS)) {
            if (watch.look()) {
                throw watch.failure();
            } else if (meanwhile != null) {
                meanwhile.run();
            }
        }
        long nanos = watch.end();
        if (watch.wasObeyed()) {
            throw watch.failure();
        }
        return nanos;
    }

    /** Ends a watched kernel before its time, and returns for how long it ran. */
    long stopKernel() {
        long nanos = watch.end();
        stream.stop();
        return nanos;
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

    /** A queued kernel cannot be taken back from a GPU. It uses only the launch's own memory, so another thread waits. */
    @Override
    public void close() {
        boolean mayBeQueued = watch.isOn();
        watch.end();
        if (!mayBeQueued || stopsSoon()) {
            stream.close();
            giveBackMemory();
            return;
        }
        Daemons.of("sassafras-reaper", this::closeLate).start();
    }

    /** No unfinished work may use it. */
    void giveBackMemory() {
        giveBackHeap();
        for (long address : blocks) {
            device.free(address);
        }
        for (long address : stagingBlocks) {
            device.freeStaging(address);
        }
        blocks.clear();
        stagingBlocks.clear();
    }

    private boolean stopsSoon() {
        try {
            stream.askToStop();
            return stream.await(STOPPING_NANOS);
        } catch (DeviceException dead) {
            return true;
        }
    }

    private void closeLate() {
        stream.close();
        try {
            giveBackMemory();
        } catch (DeviceException closed) {
            // The device has been closed meanwhile, which frees it all.
        }
    }

    void giveBackHeap() {
        if (heap != null) {
            heaps.giveBack(heap);
            heap = null;
        }
    }
}
