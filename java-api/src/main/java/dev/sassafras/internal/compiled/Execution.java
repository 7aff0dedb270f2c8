package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.EnteredMonitors;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.commit.Transaction;
import dev.sassafras.internal.commit.WriteBack;
import dev.sassafras.internal.events.Events;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.kept.KeptUse;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.stage.LargeArrays;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.walk.KeptData;

/**
 * One launch of a compiled kernel, from the walk to the write-back. An attempt that runs out of heap or stack has no
 * outcome, and is repeated with more from the same staged state. One that needs a class initialised, or that conflicts
 * with another thread, starts again from the walk.
 */
final class Execution {
    private final Launch launch;
    private final LoadedKernel kernel;
    private final LaunchResources resources;
    private final DeviceStream stream;
    private final Deadline deadline;
    private final Portion portion;

    private Passes passes;
    /** Null unless the kernel allocates. */
    private LaunchHeap heap;
    /** Null unless the launch may conflict with another thread. */
    private StalenessCheck staleness;

    private int variant;
    private long numberSymbols;
    private LargeArrays arrays;
    /** Whether the host's arrays are being stored to while the kernel runs. */
    private boolean isUnstoppable;

    private Phase phase;
    private Object phaseEvent;
    private long lapStart;
    private long prepareNanos;
    private long uploadNanos;
    /** What counts against the timeout. */
    private long runningNanos;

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
    }

    Measurements run(long start, KeptData keptData) {
        lapStart = start;
        try (Isolation isolation = new Isolation(kernel.name())) {
            while (true) {
                try {
                    return runFromWalk(start, keptData, isolation);
                } catch (UninitializedClass needed) {
                    if (!portion.isWhole()) {
                        throw needed;
                    }
                    resources.giveBackMemory();
                    isolation.release();
                    enter(Phase.PREPARE);
                    needed.initialize();
                } catch (Conflict conflict) {
                    resources.giveBackMemory();
                    isolation.recoverFrom(conflict);
                }
            }
        } finally {
            enter(null);
        }
    }

    private Measurements runFromWalk(long start, KeptData keptData, Isolation isolation) {
        numberSymbols = kernel.formatsNumbers ? NumberSymbols.ofDefaultLocale() : 0;
        passes = Passes.of(launch, resources);
        prepareNanos += lap();
        enter(Phase.UPLOAD);
        try (KeptUse kept = KeptUse.begin(launch, kernel.plan, keptData, resources)) {
            StagedGraph staged = new StagedGraph(kept.graph, resources);
            kept.check(staged, launch.width(), launch.height());
            kernel.isRepeatable = Replay.suits(launch, kernel, staged);
            portion.begin(staged);
            arrays = new LargeArrays(staged, launch, portion.isWhole());
            staleness = staged.mayConflict() ? new StalenessCheck(staged, isolation.isFirstAttempt()) : null;
            variant = kernel.chooseVariant(staged);
            uploadNanos += lap();
            long bytesDownloaded;
            try {
                bytesDownloaded = conclude(runUntilDecided(staged, kept, false), staged, kept, isolation);
            } catch (UninitializedClass | Conflict reason) {
                kept.undo();
                throw reason;
            }
            kept.commit();
            kernel.nanosAnIndex = (double) kernelNanos / launch.size();
            kernel.recursesDeeply = kernel.variant(variant).heapFrames();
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
        }
    }

    /** Stores the kernel's changes and returns how many bytes came down, or throws its failure. */
    private long conclude(Outcome outcome, StagedGraph staged, KeptUse kept, Isolation isolation) {
        enter(Phase.DOWNLOAD);
        Arrivals arrivals = heap == null ? new Arrivals(staged, 0, 0) : heap.arrivals(staged);
        if (!outcome.hasSucceeded()) {
            throw Throwables.rethrow(failure(outcome, staged, arrivals, kept, isolation));
        }
        Printed printed = new Printed(outcome, arrivals);
        passes.fetch(arrivals);
        kept.findRewiring(arrivals);
        WriteBack writeBack = WriteBack.prepare(outcome, arrivals, kept.rewiring());
        // Another launch may be waiting for it, on a device that this one's other parts need.
        resources.giveBackHeap();
        downloadNanos += lap();
        portion.awaitOthers();
        lap();
        if (staged.mayConflict()) {
            isolation.commit(writeBack.transaction(), new EnteredMonitors(staged));
        }
        if (staged.accumulates() && portion.isWhole()) {
            isolation.beforeAccumulating();
        }
        passes.finish(arrivals);
        long bytes = writeBack.store(arrays);
        isolation.release();
        printed.deliver();
        return bytes;
    }

    /** One after which the launch may start again leaves no trace, and prints nothing. */
    private Throwable failure(
            Outcome outcome, StagedGraph staged, Arrivals arrivals, KeptUse kept, Isolation isolation) {
        int kind = outcome.getInt(Abi.LAUNCH_FAILURE_KIND);
        if (kind == Abi.FAILURE_UNINITIALIZED) {
            return UninitializedClass.orRefusal(
                    kernel.linked, kernel.plan.typeWithId(outcome.getInt(Abi.LAUNCH_FAILURE_A)));
        } else if (kind == Abi.FAILURE_UNKNOWN_TYPE) {
            if (staged.mayStartAgain()) {
                kept.undo();
            }
            return Failures.toThrowable(outcome, arrivals, kernel, variant);
        }
        if (staged.mayConflict()) {
            // The walk may have met another thread's update halfway, and that alone have made the kernel fail.
            isolation.commit(Transaction.ofReads(staged, true), new EnteredMonitors(staged));
            isolation.release();
        }
        new Printed(outcome, arrivals).deliver();
        return Failures.toThrowable(outcome, arrivals, kernel, variant);
    }

    private Outcome runUntilDecided(StagedGraph staged, KeptUse kept, boolean hasRun) {
        enter(Phase.PREPARE);
        Variant code = kernel.variant(variant);
        long[] parameters = staged.evaluate(code.parameters());
        GridPlan grid = kernel.planGrid(launch, variant, parameters);
        Outcome outcome = new Outcome(staged);
        LaunchStack stack = new LaunchStack(kernel, resources, code.recursive());
        heap = code.allocates() ? new LaunchHeap(kernel, variant, resources, passes, grid) : null;
        boolean mayRerun =
                code.allocates() || code.recursive() || passes.mayRunOutOfRoom() || grid != null && grid.mayRerun();
        for (boolean again = hasRun; ; again = true) {
            Program program = kernel.program(variant, heap != null && heap.collects());
            prepareNanos += lap();
            enter(Phase.UPLOAD);
            long block = staged.stagedLaunchBlock();
            if (grid != null) {
                grid.use(program);
                grid.configure(block);
            }
            Raw.putInt(null, block + Abi.LAUNCH_VARIANT, variant);
            Raw.putLong(null, block + Abi.LAUNCH_NUMBER_SYMBOLS, numberSymbols);
            stack.configure(block);
            if (heap != null) {
                heap.beginAttempt(staged, outcome);
            }
            bytesUploaded += staged.upload();
            arrays.restore(stream);
            kept.prepareAttempt(again, mayRerun || staged.mayStartAgain());
            Passes.Kernel pass = (first, width, height) -> {
                uploadNanos += lap();
                enter(Phase.KERNEL);
                if (!isUnstoppable) {
                    resources.watch(deadline, runningNanos);
                }
                if (grid != null) {
                    grid.launch(stream, staged.launchBlock(), parameters, stack.bytes());
                } else {
                    stream.launch(program, staged.launchBlock(), first, width, height, parameters, stack.bytes());
                }
                // A GPU copies behind the kernel, which saves a second wait. The processor would wait here, with no
                // limit.
                if (resources.isGpu()) {
                    outcome.queueLaunchBlock();
                    awaitKernel(staged);
                } else {
                    awaitKernel(staged);
                    outcome.fetchLaunchBlock();
                }
            };
            boolean isSimple = !mayRerun && grid == null && portion.isWhole() && passes.getClass() == Passes.class;
            Overlap overlap = isSimple && !staged.mayConflict()
                    ? Overlap.plan(launch, arrays, resources, deadline.isUnlimited(), kernel.nanosAnIndex)
                    : null;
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
                stack.grow();
            } else if ((rerun & Abi.RERUN_HEAP_FRAMES) != 0) {
                variant = kernel.chooseVariant(staged, true);
                return runUntilDecided(staged, kept, true);
            }
        }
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

    private void awaitKernel(StagedGraph staged) {
        if (isUnstoppable) {
            stream.finish();
        } else {
            runningNanos += resources.awaitKernel(staleness == null ? null : () -> stopIfStale(staged));
        }
        long waited = lap();
        long ran = stream.kernelNanos();
        kernelNanos += ran;
        // Copies are queued, so the wait covers their end too.
        uploadNanos += Math.max(0, waited - ran);
    }

    private void stopIfStale(StagedGraph staged) {
        Transaction invalid = staleness.findInvalid();
        if (invalid != null) {
            runningNanos += resources.stopKernel();
            throw new Conflict(invalid.changedPath(), new EnteredMonitors(staged).objects(), invalid.isLockFree());
        }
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
