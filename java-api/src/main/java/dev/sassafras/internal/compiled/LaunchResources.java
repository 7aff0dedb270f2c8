package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.stage.LaunchMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a plan has borrowed from its device. Closing stops the kernel and gives everything back, and it stays usable. */
final class LaunchResources implements LaunchMemory, AutoCloseable {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** A kernel that takes longer to stop is waiting behind another, and has not begun. */
    private static final long STOPPING_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final NativeDevice device;
    private final HeapPool heaps;
    private final List<Block> blocks = new ArrayList<>();
    /** So many of the first blocks outlast a launch. */
    private int lastingBlocks;

    private DeviceStream stream;
    /** Null unless a kernel may be queued. */
    private Watch watch;

    private HeapPool.Heap heap;
    private long counters;
    private long counterBytes;

    private record Block(long address, boolean isStaging) {}

    LaunchResources(NativeDevice device, HeapPool heaps) {
        this.device = device;
        this.heaps = heaps;
    }

    @Override
    public DeviceStream stream() {
        stream = stream != null ? stream : device.openStream();
        return stream;
    }

    /** Whether any of its stream's kernels has failed. */
    boolean isAlarmed() {
        return Raw.getInt(null, stream.signals() + Abi.SIGNAL_ALARM) != 0;
    }

    /** The caller closes it. */
    DeviceStream openSecondStream() {
        return device.openStream();
    }

    /** Call this before queueing a kernel, for a launch whose kernels have run for so long already. */
    void watch(Deadline deadline, long spentNanos) {
        deadline.check(spentNanos);
        watch = new Watch(stream.signals(), deadline, spentNanos);
        Watchdog.add(watch);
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
        watch = null;
        return nanos;
    }

    /** Ends a watched kernel before its time, and returns for how long it ran. */
    long stopKernel() {
        long nanos = watch.end();
        stream.stop();
        watch = null;
        return nanos;
    }

    @Override
    public boolean isHosts() {
        return !isGpu();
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
        blocks.add(new Block(address, false));
        return address;
    }

    @Override
    public long allocateStaging(long bytes) {
        long address = device.allocateStaging(bytes);
        if (address == 0) {
            throw new OutOfMemoryError("The host cannot spare " + bytes + " bytes for copies to and from the device");
        }
        blocks.add(new Block(address, true));
        return address;
    }

    /** So many zero bytes and then as many others, for a kernel that leaves the zeros as it found them. */
    long counters(long bytes) {
        if (bytes != counterBytes) {
            giveBackCounters();
            counters = heaps.allocateBeside(2 * bytes, "The launch's data");
            counterBytes = bytes;
            stream.zero(counters, bytes);
        }
        return counters;
    }

    void giveBackCounters() {
        if (counterBytes != 0) {
            device.free(counters);
            counterBytes = 0;
        }
    }

    /** Has {@link #rest} keep what has been allocated up to now. */
    void keepBlocksSoFar() {
        lastingBlocks = blocks.size();
    }

    /** Takes the blocks of others, once their stream has done its work. */
    void adopt(LaunchResources others) {
        if (others.stream != null) {
            others.stream.finish();
        }
        blocks.addAll(others.blocks);
        others.blocks.clear();
    }

    /** Gives back what only the last launch needed. No unfinished work may use it. */
    void rest() {
        giveBackHeap();
        while (blocks.size() > lastingBlocks) {
            Block block = blocks.remove(blocks.size() - 1);
            if (block.isStaging) {
                device.freeStaging(block.address);
            } else {
                device.free(block.address);
            }
        }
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
        if (watch == null || stopsSoon()) {
            giveBackAll();
        } else {
            Daemons.of("sassafras-reaper", this::giveBackAll).start();
        }
    }

    private boolean stopsSoon() {
        watch.end();
        try {
            stream.askToStop();
            return stream.await(STOPPING_NANOS);
        } catch (DeviceException dead) {
            return true;
        }
    }

    private void giveBackAll() {
        if (stream != null) {
            stream.close();
        }
        stream = null;
        watch = null;
        lastingBlocks = 0;
        giveBackCounters();
        rest();
    }

    void giveBackHeap() {
        if (heap != null) {
            heaps.giveBack(heap);
            heap = null;
        }
    }
}
