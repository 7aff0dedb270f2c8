package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.ArrayList;
import java.util.List;

/** Keeps heaps between launches, so that only the part that one launch used must be zeroed for the next. */
final class HeapPool {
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
    synchronized Heap take(long least, long wanted) {
        long enough = Math.min(Layout.align(wanted, NativeDevice.ALIGNMENT), settings.maxBytes());
        while (true) {
            for (int i = idle.size() - 1; i >= 0; i--) {
                if (idle.get(i).bytes >= enough) {
                    return idle.remove(i);
                }
            }
            freeIdle();
            if (totalBytes + enough <= settings.maxBytes()) {
                return allocate(least, enough);
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Deadline.interrupted();
            }
        }
    }

    private Heap allocate(long least, long enough) {
        long bytes = Math.min(enough, (long) (device.availableBytes() * share)) & -NativeDevice.ALIGNMENT;
        for (; bytes >= least; bytes = (bytes / 2) & -NativeDevice.ALIGNMENT) {
            long start = device.allocate(bytes);
            if (start != 0) {
                totalBytes += bytes;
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
        idle.add(heap);
        notifyAll();
    }

    synchronized void freeIdle() {
        for (Heap heap : idle) {
            device.free(heap.start);
            totalBytes -= heap.bytes;
        }
        idle.clear();
    }
}
