package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.launch.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The kernels of a device's launches that have returned without waiting. They run in order on one stream, whichever
 * threads made them, and all else that uses the device calls {@link #await} first. Thread-safe.
 */
final class LaunchQueue {
    private static final int MOST_KERNELS = 256;
    /** So many launches with no wait between them are likely to be followed by more. */
    private static final int BURST = 4;
    /** Instructions for each thread that the device runs at once. Even if many wait for memory, they take under a second. */
    private static final double MOST_GPU_WORK = 0x1p21;

    private static final double MOST_CPU_WORK = 0x1p26;
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    /** An interrupted thread gives up only once it has waited so long, so that it can still close its data. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final LaunchResources resources;
    private final Sender sender = new Sender();
    private final List<Entry> entries = new ArrayList<>();
    /** Staging memory for the entries' blocks, since a plan stages its next launch in its own. It may be 0. */
    private long copies;

    private long copiedBytes;
    /** Whether the last entry is timed. A stream times one kernel, so no other may follow it. */
    private boolean isTimed;

    private volatile long added;
    private volatile long ended;
    /** After a fault nobody can tell what the kept data holds, so it stays. */
    private volatile Throwable fault;

    private record Entry(Plan plan, Runnable releaseKeptMemory, Measurements figures) {}

    LaunchQueue(LaunchResources resources) {
        this.resources = resources;
    }

    /** Whether nobody could want to stop so many indices, each of so many instructions. */
    boolean endsSoon(double work, int indices) {
        double turns = Math.ceil((double) indices / resources.residentThreads());
        return work * turns <= (resources.isGpu() ? MOST_GPU_WORK : MOST_CPU_WORK);
    }

    /** Queues a launch that is staged, and cannot fail. It waits only for room. */
    void add(Plan plan, Program program, Launch launch, Measurements figures) {
        long bytes = plan.sent.takeChanges() ? plan.staged.placement.stagedBytes : 0;
        while (!tryAdd(plan, program, launch, figures, bytes)) {
            await();
        }
        Mechanism.NOT_WAITING.fire();
    }

    /** Waits for the kernels that have been added, and throws any fault that one has met. */
    void await() {
        await(added);
    }

    /** Waits for so long at most, and returns whether the queue is empty. */
    synchronized boolean poll(long nanos) {
        if (entries.isEmpty()) {
            return true;
        }
        try {
            if (!sender.tryFlush() || !resources.stream().await(nanos)) {
                return false;
            } else if (isTimed) {
                Entry last = entries.get(entries.size() - 1);
                last.figures.kernelNanos = resources.stream().kernelNanos();
                last.plan.kernelNanos = last.figures.kernelNanos;
            }
        } catch (DeviceException e) {
            fault = e;
        }
        endAll();
        return true;
    }

    /** Gives its memory back, unless kernels are queued. */
    synchronized void trim() {
        if (entries.isEmpty()) {
            close();
        }
    }

    /** It stays usable. */
    synchronized void close() {
        sender.flush();
        resources.close();
        copies = 0;
        endAll();
    }

    private synchronized boolean tryAdd(Plan plan, Program program, Launch launch, Measurements figures, long bytes) {
        if (fault != null
                || isTimed
                || entries.size() == MOST_KERNELS
                || copiedBytes + bytes > Plan.MOST_LASTING_BYTES) {
            return false;
        }
        DeviceStream stream = resources.stream();
        if (bytes > 0) {
            copies = copies != 0 ? copies : resources.allocateStaging(Plan.MOST_LASTING_BYTES);
            Raw.copyMemory(null, plan.staged.staging, null, copies + copiedBytes, bytes);
        }
        double work = plan.kept.assuredWork() * launch.size();
        isTimed = plan.needsTiming() || work > 2 * plan.timedWork;
        plan.timedWork = isTimed ? work : plan.timedWork;
        Runnable calls = callsFor(stream, plan, program, launch.width(), launch.height(), bytes);
        entries.add(new Entry(plan, plan.kept.outlast(), figures));
        plan.hold();
        long number = ++added;
        copiedBytes += Layout.align(bytes, Abi.OBJECT_ALIGNMENT);
        sender.add(calls, entries.size() > BURST);
        figures.bytesUploaded += bytes;
        figures.kernelNanos = isTimed ? 0 : plan.kernelNanos;
        figures.awaitKernel = () -> await(number);
        return true;
    }

    private Runnable callsFor(DeviceStream stream, Plan plan, Program program, int width, int height, long bytes) {
        long block = plan.staged.device;
        long copy = copies + copiedBytes;
        long[] parameters = plan.parameters;
        boolean timed = isTimed;
        return () -> {
            try {
                stream.setTimed(timed);
                if (bytes > 0) {
                    stream.upload(block, copy, bytes);
                }
                stream.launch(program, block, 0, width, height, parameters, 0, false);
            } catch (RuntimeException | Error e) {
                fault = e;
            }
        };
    }

    private void await(long number) {
        for (long since = ended < number ? System.nanoTime() : 0; ended < number && !poll(POLL_NANOS); ) {
            if (Thread.currentThread().isInterrupted() && System.nanoTime() - since > GRACE_NANOS) {
                throw new DeviceException(
                        "The thread was interrupted while it waited for the kernels of earlier launches. It has"
                                + " changed nothing",
                        new InterruptedException());
            }
        }
        if (fault != null) {
            throw new DeviceException("A launch that had already returned has failed: " + fault.getMessage(), fault);
        }
    }

    private void endAll() {
        for (Entry entry : entries) {
            if (fault == null && entry.plan.resources.isAlarmed()) {
                fault = new DeviceException("The kernel " + entry.plan.kernel.name()
                        + " was proven not to fail, and did. This is a bug in Sassafras");
            }
            entry.releaseKeptMemory.run();
            entry.plan.letGo();
        }
        entries.clear();
        copiedBytes = 0;
        isTimed = false;
        ended = added;
    }
}
