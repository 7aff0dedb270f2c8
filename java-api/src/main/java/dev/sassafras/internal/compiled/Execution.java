package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.events.Events;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.graph.Arrivals;
import dev.sassafras.internal.graph.HostGraph;
import dev.sassafras.internal.graph.KeptData;
import dev.sassafras.internal.graph.KeptUse;
import dev.sassafras.internal.graph.LargeArrays;
import dev.sassafras.internal.graph.Outcome;
import dev.sassafras.internal.graph.StagedGraph;
import dev.sassafras.internal.graph.WriteBack;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Variant;

/**
 * One launch of a compiled kernel, from the walk to the write-back. An attempt that runs out of heap or stack has no
 * outcome, and is repeated with more from the same staged state.
 */
final class Execution {
    /** The depth that is promised. */
    private static final int OVERFLOW_DEPTH = 256;
    /** A smaller stack grows at any depth, so that modest recursion works as it does on a JVM. */
    private static final int OVERFLOW_STACK_BYTES = 32 << 10;

    private final Launch launch;
    private final LoadedKernel kernel;
    private final LaunchResources resources;
    private final DeviceStream stream;
    private final Deadline deadline;
    private final Passes passes;
    private final Portion portion;

    /** Null unless the kernel allocates. */
    private LaunchHeap heap;

    private int stackBytes;
    private boolean isLargestStack;
    private long numberSymbols;
    private LargeArrays arrays;
    /** Whether the host's arrays are being stored to while the kernel runs. */
    private boolean isUnstoppable;

    private Phase phase;
    private Object phaseEvent;
    private long lapStart;
    private long prepareNanos;
    private long uploadNanos;
    private long waitNanos;
    private long kernelNanos;
    private long downloadNanos;
    private long bytesUploaded;

    Execution(Launch launch, LoadedKernel kernel, LaunchResources resources, Deadline deadline, Portion portion) {
        this.portion = portion;
        this.launch = launch;
        this.kernel = kernel;
        this.resources = resources;
        this.stream = resources.stream();
        this.deadline = deadline;
        this.passes = Passes.of(launch, resources);
    }

    Measurements run(long start, KeptData keptData) {
        lapStart = start;
        numberSymbols = kernel.formatsNumbers ? NumberSymbols.ofDefaultLocale() : 0;
        prepareNanos = lap();
        enter(Phase.UPLOAD);
        try (KeptUse kept = KeptUse.begin(launch.arguments(), kernel.plan, keptData, resources)) {
            HostGraph graph = kept.graph;
            StagedGraph staged = new StagedGraph(graph, resources);
            kept.check(staged, launch.width(), launch.height());
            kernel.isRepeatable = Replay.suits(launch, kernel, staged);
            portion.begin(staged);
            arrays = new LargeArrays(staged, launch, portion.isWhole());
            int variant = kernel.chooseVariant(staged);
            uploadNanos = lap();
            Outcome outcome = runUntilDecided(staged, variant, kept);
            enter(Phase.DOWNLOAD);
            long bytesDownloaded;
            try (Arrivals arrivals = heap == null ? new Arrivals(staged, 0, 0) : heap.arrivals(staged)) {
                if (outcome.getInt(Abi.LAUNCH_FAILURE_KIND) == Abi.FAILURE_UNKNOWN_TYPE) {
                    // It may be run again with the missing code, so it leaves no trace.
                    kept.undo();
                } else {
                    Printed.deliver(outcome, arrivals);
                }
                if (outcome.getInt(Abi.LAUNCH_FAILURE_KIND) != 0) {
                    throw Throwables.rethrow(Failures.toThrowable(outcome, arrivals, kernel, variant));
                }
                passes.finish(arrivals);
                kept.findRewiring(arrivals);
                WriteBack writeBack = WriteBack.prepare(outcome, arrivals);
                // Another launch may be waiting for it, on a device that this one's other parts need.
                resources.giveBackHeap();
                downloadNanos += lap();
                portion.awaitOthers();
                lap();
                bytesDownloaded = writeBack.store(arrays);
            }
            kept.commit();
            kernel.nanosAnIndex = (double) kernelNanos / launch.size();
            downloadNanos += lap();
            Measurements figures = new Measurements(
                    bytesUploaded + arrays.bytesUploaded() + kept.bytesUploaded(),
                    bytesDownloaded + kept.bytesDownloaded(),
                    prepareNanos,
                    uploadNanos,
                    kernelNanos,
                    downloadNanos,
                    lapStart - start);
            return heap == null ? figures : heap.complete(figures);
        } finally {
            enter(null);
        }
    }

    private Outcome runUntilDecided(StagedGraph staged, int variantIndex, KeptUse kept) {
        enter(Phase.PREPARE);
        Variant variant = kernel.linked.compiled().variants().get(variantIndex);
        long[] parameters = staged.evaluate(variant.parameters());
        GridPlan grid = kernel.planGrid(launch, variantIndex, parameters);
        Outcome outcome = new Outcome(staged);
        stackBytes = variant.recursive() ? kernel.stackBytes : 0;
        if (variant.allocates()) {
            heap = new LaunchHeap(kernel, variantIndex, resources, passes, grid);
        }
        boolean mayRerun = variant.allocates()
                || variant.recursive()
                || passes.mayRunOutOfRoom()
                || grid != null && grid.mayRerun();
        for (boolean again = false; ; again = true) {
            Program program = kernel.program(variantIndex, heap != null && heap.collects());
            prepareNanos += lap();
            enter(Phase.UPLOAD);
            if (grid != null) {
                grid.use(program);
                grid.configure(staged.stagedLaunchBlock());
            }
            configure(staged.stagedLaunchBlock(), variantIndex);
            if (heap != null) {
                heap.beginAttempt(staged, outcome);
            }
            bytesUploaded += staged.upload();
            arrays.restore(stream);
            kept.prepareAttempt(again, mayRerun);
            Passes.Kernel pass = (first, width, height) -> {
                uploadNanos += lap();
                enter(Phase.KERNEL);
                if (!isUnstoppable) {
                    deadline.check(waitNanos);
                }
                if (grid != null) {
                    grid.launch(stream, staged.launchBlock(), parameters, stackBytes);
                } else {
                    stream.launch(program, staged.launchBlock(), first, width, height, parameters, stackBytes);
                }
                // A GPU copies behind the kernel, which saves a second wait. The processor would wait here, with no
                // limit.
                if (resources.isGpu()) {
                    outcome.queueLaunchBlock();
                    awaitKernel();
                } else {
                    awaitKernel();
                    outcome.fetchLaunchBlock();
                }
            };
            Overlap overlap = mayRerun || grid != null || !portion.isWhole() || passes.getClass() != Passes.class
                    ? null
                    : Overlap.plan(launch, arrays, resources, deadline.isUnlimited(), kernel.nanosAnIndex);
            if (overlap != null) {
                runOverlapped(overlap, pass, outcome);
            } else if (heap == null) {
                passes.attempt(staged, arrays, portion, outcome, pass);
            } else {
                passes.attempt(staged, arrays, portion, outcome, heap.around(pass));
                heap.endAttempt(outcome);
            }
            int rerun = outcome.getInt(Abi.LAUNCH_RERUN);
            if (rerun == 0) {
                return outcome;
            }
            if (grid != null) {
                grid.revise(rerun, outcome);
            }
            if ((rerun & Abi.RERUN_STACK) != 0) {
                growStack();
            }
        }
    }

    private void configure(long block, int variant) {
        Raw.putInt(null, block + Abi.LAUNCH_VARIANT, variant);
        Raw.putLong(null, block + Abi.LAUNCH_NUMBER_SYMBOLS, numberSymbols);
        // A function tests the stack only once its frame is on it, and one that calls no other never does.
        Raw.putInt(null, block + Abi.LAUNCH_STACK_BYTES, stackBytes - stackBytes / 4);
        boolean mayOverflow = stackBytes >= OVERFLOW_STACK_BYTES || isLargestStack;
        Raw.putInt(null, block + Abi.LAUNCH_OVERFLOW_DEPTH, mayOverflow ? OVERFLOW_DEPTH : Integer.MAX_VALUE);
    }

    private void runOverlapped(Overlap overlap, Passes.Kernel pass, Outcome outcome) {
        long before = uploadNanos + lap();
        overlap.run(rows -> {
            boolean hasSucceeded = Passes.runRows(launch, rows, pass, outcome);
            isUnstoppable = overlap.storesEarly;
            return hasSucceeded;
        });
        lap();
        uploadNanos = before + overlap.uploadNanos;
        downloadNanos += overlap.downloadNanos;
    }

    private void awaitKernel() {
        if (isUnstoppable) {
            stream.finish();
        } else {
            resources.await(deadline, waitNanos);
        }
        long waited = lap();
        long ran = stream.kernelNanos();
        waitNanos += waited;
        kernelNanos += ran;
        // Copies are queued, so the wait covers their end too.
        uploadNanos += Math.max(0, waited - ran);
    }

    private void growStack() {
        if (isLargestStack) {
            throw new DeviceException("The kernel " + kernel.name() + " needs more than " + stackBytes
                    + " bytes of stack for each thread, which the device cannot spare");
        }
        int wanted = Math.max(OVERFLOW_STACK_BYTES, stackBytes * 2);
        int largest = resources.maxStackBytes(wanted);
        isLargestStack = largest <= wanted;
        stackBytes = Math.max(stackBytes, Math.min(wanted, largest));
        kernel.stackBytes = stackBytes;
    }

    private void enter(Phase next) {
        if (next != phase) {
            phase = next;
            phaseEvent = Events.nextPhase(phaseEvent, next, kernel.name());
        }
    }

    private long lap() {
        long previous = lapStart;
        lapStart = System.nanoTime();
        return lapStart - previous;
    }
}
