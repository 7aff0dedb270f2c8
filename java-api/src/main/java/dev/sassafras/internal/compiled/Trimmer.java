package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.host.Scratch;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives back the memory that a device has kept for launches that do not come. It has its own thread, since on a GPU
 * freeing waits for every kernel.
 */
final class Trimmer implements Runnable {
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    /** A device that has not been used for so long gives back everything. */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(3);
    /** One that is in use gives back what it has not needed for so long. */
    private static final long UNNEEDED_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final NativeDevice device;
    private final HeapPool heaps;
    private final Scratch scratch;
    private final Plans plans;
    private final Thread thread = Daemons.of("sassafras-trim", this);
    private volatile boolean isStopped;
    private long lastUse;
    private boolean isBare = true;

    Trimmer(NativeDevice device, HeapPool heaps, Scratch scratch, Plans plans) {
        this.plans = plans;
        this.device = device;
        this.heaps = heaps;
        this.scratch = scratch;
        thread.start();
    }

    void stop() {
        isStopped = true;
        LockSupport.unpark(thread);
    }

    /** For a thread that is about to free all, and has time: waits until the card has had no kernel for a moment. */
    void awaitLull() {
        while (device.wasBusy()) {
            LockSupport.parkNanos(LOOK_NANOS);
        }
    }

    @Override
    public void run() {
        for (; !isStopped; LockSupport.parkNanos(LOOK_NANOS)) {
            try {
                look(System.nanoTime());
            } catch (OutOfMemoryError e) {
                // The Java heap may have room again at the next look.
            } catch (DeviceException e) {
                // The device has been closed, or has had a fault that its next launch reports.
                return;
            }
        }
    }

    private void look(long now) {
        // Its kernels count as running until someone sees that they have ended.
        plans.queue.poll(0);
        if (device.wasBusy()) {
            lastUse = now;
            isBare = false;
        }
        if (!isBare) {
            boolean isQuiet = now - lastUse >= QUIET_NANOS;
            long unneededSince = isQuiet ? now : now - UNNEEDED_NANOS;
            if (isQuiet) {
                plans.queue.trim();
            }
            plans.retireUnusedSince(unneededSince);
            heaps.freeUnneededSince(unneededSince);
            scratch.freeIdleSince(unneededSince);
            isBare = device.trim(isQuiet) && isQuiet;
        }
    }
}
