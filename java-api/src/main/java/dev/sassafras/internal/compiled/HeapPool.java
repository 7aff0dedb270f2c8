package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.ArrayList;
import java.util.List;

/** Keeps heaps between launches, so that only the part that one launch used must be zeroed for the next. */
final class HeapPool {
    /** A launch that wants this many times less may use a heap, but does not keep it from being freed. */
    private static final int MAX_WASTE = 4;

    final HeapSettings settings;

    private final NativeDevice device;
    private final double share;
    private final List<Heap> idle = new ArrayList<>();
    /** The size of all heaps, idle or not. */
    private long totalBytes;

    /** Memory for a kernel's objects. */
    static final class Heap {
        final long start;
        final long bytes;
        /** All is zero from this offset on. */
        long dirtyBytes;

        private boolean isNeeded;
        private long neededNanos = System.nanoTime();

        Heap(long start, long bytes) {
            this.start = start;
            this.bytes = bytes;
            this.dirtyBytes = bytes;
        }
    }

    HeapPool(NativeDevice device, double share, HeapSettings settings) {
        this.settings = settings;
        this.device = device;
        this.share = share;
    }

    /**
     * Returns a heap of the wanted size or more; failing that, the largest that can be had; or null if even that is
     * smaller than {@code least}. It waits while other launches' heaps leave too little of the limit.
     */
    Heap take(long least, long wanted) {
        long enough = Math.min(Layout.align(wanted, NativeDevice.ALIGNMENT), settings.maxBytes());
        Heap heap = reuseOrReserve(enough);
        if (heap == null) {
            try {
                // This may free, and so wait for kernels whose launches need the lock.
                heap = allocate(least, enough);
            } finally {
                release(enough - (heap == null ? 0 : heap.bytes));
            }
        }
        if (heap != null) {
            heap.isNeeded = heap.bytes <= enough * MAX_WASTE;
        }
        return heap;
    }

    /** Returns null once it has counted the bytes towards the limit. */
    private synchronized Heap reuseOrReserve(long bytes) {
        while (true) {
            for (int i = idle.size() - 1; i >= 0; i--) {
                if (idle.get(i).bytes >= bytes) {
                    return idle.remove(i);
                }
            }
            freeIdle();
            if (totalBytes + bytes <= settings.maxBytes()) {
                totalBytes += bytes;
                return null;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Deadline.interrupted();
            }
        }
    }

    private synchronized void release(long bytes) {
        totalBytes -= bytes;
        notifyAll();
    }

    private Heap allocate(long least, long enough) {
        long bytes = Math.min(enough, (long) (device.availableBytes() * share)) & -NativeDevice.ALIGNMENT;
        for (; bytes >= least; bytes = (bytes / 2) & -NativeDevice.ALIGNMENT) {
            long start = device.allocate(bytes);
            if (start != 0) {
                return new Heap(start, bytes);
            }
        }
        return null;
    }

    /** Device memory for something else, for which idle heaps make way. Throws {@link OutOfMemoryError}. */
    long allocateBeside(long bytes, String what) {
        long address = device.allocate(bytes);
        if (address == 0) {
            freeIdle();
            address = device.allocate(bytes);
        }
        if (address == 0) {
            throw new OutOfMemoryError(what + " takes " + bytes + " bytes, and "
                    + device.info().name() + " has " + device.availableBytes() + " free");
        }
        return address;
    }

    /** No unfinished work may use the heap. */
    synchronized void giveBack(Heap heap) {
        if (heap.isNeeded) {
            heap.neededNanos = System.nanoTime();
        }
        idle.add(heap);
        notifyAll();
    }

    synchronized void freeIdle() {
        freeUnneededSince(System.nanoTime());
    }

    /** They go to the device's pool, which waits for nothing. */
    synchronized void freeUnneededSince(long nanos) {
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (idle.get(i).neededNanos - nanos <= 0) {
                Heap heap = idle.remove(i);
                device.free(heap.start);
                release(heap.bytes);
            }
        }
    }
}
