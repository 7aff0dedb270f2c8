package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.columns.Cargo;
import dev.sassafras.internal.commit.EnteredMonitors;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.commit.Transaction;
import dev.sassafras.internal.events.Events.Phase;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.stage.LargeArrays;
import dev.sassafras.internal.stage.StagedGraph;

/** Stages a launch by its plan, and runs its kernel: once, or again with more of what it ran out of. */
final class Run implements Passes.Kernel, Cargo.Kernel {
    final Plan plan;
    final Cargo cargo;
    final StagedGraph staged;
    final Portion portion;
    final Stopwatch stopwatch;
    final Passes passes;
    final LargeArrays arrays;
    /** Null unless the kernel allocates. */
    LaunchHeap heap;
    /** The last attempt's. */
    Outcome outcome;
    /**
     * Whether the kernel changes nothing in the launch's block unless it fails. It then raises an alarm in the host's
     * memory, so the block need not be fetched, nor sent again for a launch that has the same.
     */
    boolean isSilent;

    private final Launch launch;
    private final Deadline deadline;
    private final LaunchResources resources;
    private final Measurements figures;
    private final long numberSymbols;
    /** Null unless the launch may conflict with another thread. */
    private final StalenessCheck staleness;

    private LaunchStack stack;
    private Program program;
    private boolean mayRerun;
    private boolean isBlockSent;
    private boolean isTimed;
    /** Whether the host's arrays are being stored to while the kernel runs. */
    private boolean isUnstoppable;

    Run(
            Launch launch,
            Plan plan,
            Cargo cargo,
            Deadline deadline,
            Portion portion,
            Stopwatch stopwatch,
            boolean isFirst,
            long symbols) {
        plan.kept.check(plan.staged, launch);
        portion.begin(plan.staged);
        this.launch = launch;
        this.plan = plan;
        this.cargo = cargo;
        this.staged = plan.staged;
        this.resources = plan.resources;
        this.portion = portion;
        this.stopwatch = stopwatch;
        this.figures = stopwatch.figures;
        this.deadline = deadline;
        this.numberSymbols = symbols;
        this.passes = Passes.of(launch, resources);
        this.arrays = new LargeArrays(staged, launch, portion.isWhole());
        this.staleness = staged.mayConflict() ? new StalenessCheck(staged, isFirst) : null;
        choose(plan.kernel.recursesDeeply);
    }

    /** Returns null unless the kernel had too little of something. */
    Verdict.Shortage attempt() {
        stopwatch.enter(Phase.PREPARE);
        program = plan.kernel.program(plan.variant, heap != null && heap.collects());
        stopwatch.enter(Phase.UPLOAD);
        outcome = new Outcome(staged);
        isBlockSent = false;
        configure(staged.stagedLaunchBlock());
        if (mayGoUnwatched()) {
            plan.queue.add(plan, program, launch, figures);
            return null;
        }
        plan.queue.await();
        if (heap != null) {
            heap.beginAttempt(staged, outcome);
        }
        arrays.restore(resources.stream());
        cargo.beginAttempt(heap != null && heap.collects());
        plan.kept.prepareAttempt(mayRerun || staged.mayStartAgain());
        isTimed = plan.needsTiming() || cargo.hasPieces();
        resources.stream().setTimed(isTimed);
        long before = figures.kernelNanos;
        runPasses();
        plan.kernelNanos = figures.kernelNanos - before;
        plan.timedWork = 0;
        plan.kernel.nanosAnIndex = (double) plan.kernelNanos / launch.size();
        int reasons = outcome.getInt(Abi.LAUNCH_RERUN);
        return reasons == 0 ? null : Verdict.Shortage.among(reasons);
    }

    /** Takes the last attempt back, and gives the next one more; or throws if there is no more. */
    void relieve(Verdict.Shortage shortage) {
        plan.kept.undo();
        switch (shortage) {
            case GRID -> plan.grid.revise(outcome);
            case STACK -> stack.grow();
            case HEAP_FRAMES -> choose(true);
            case HEAP -> heap.grow();
            case TASKS -> {} // The passes have counted how many there are.
        }
    }

    @Override
    public void run(int first, int width, int height) {
        boolean isFetched = queue(first, width, height);
        await(isFetched);
    }

    @Override
    public boolean run(Span rows, Runnable gathering, Runnable making) {
        arrays.upload(resources.stream(), rows);
        arrays.noteRun(rows);
        boolean isFetched = queue((int) rows.first(), (int) rows.end(), 1);
        gathering.run();
        stopwatch.enter(Phase.DOWNLOAD);
        making.run();
        stopwatch.enter(Phase.KERNEL);
        await(isFetched);
        return outcome.hasSucceeded();
    }

    /** Returns whether the launch block comes with the wait. */
    private boolean queue(int first, int width, int height) {
        DeviceStream stream = resources.stream();
        sendBlock(stream);
        stopwatch.charge();
        stopwatch.enter(Phase.KERNEL);
        if (!isUnstoppable) {
            resources.watch(deadline, stopwatch.runningNanos);
        }
        if (plan.grid != null) {
            plan.grid.launch(stream, staged.launchBlock(), plan.parameters, stack.bytes());
        } else {
            stream.launch(program, staged.launchBlock(), first, width, height, plan.parameters, stack.bytes());
        }
        // A GPU copies behind the kernel, which saves a second wait. The processor would wait here, with no limit.
        boolean isFetched = !isSilent && resources.isGpu();
        if (isFetched) {
            outcome.queueLaunchBlock();
        }
        return isFetched;
    }

    private void await(boolean isFetched) {
        awaitKernel(resources.stream());
        if (!isFetched && (!isSilent || resources.isAlarmed())) {
            outcome.fetchLaunchBlock();
        }
    }

    private void choose(boolean needsHeapFrames) {
        stopwatch.enter(Phase.PREPARE);
        plan.choose(launch, needsHeapFrames);
        Variant code = plan.code();
        GridPlan grid = plan.grid;
        stack = new LaunchStack(plan.kernel, resources, code.recursive());
        heap = code.allocates() ? new LaunchHeap(plan.kernel, plan.variant, resources, passes, grid) : null;
        mayRerun = code.allocates() || code.recursive() || passes.mayRunOutOfRoom() || grid != null && grid.mayRerun();
        isSilent = !mayRerun && !code.blocks().cooperative() && staged.isOnlyRead() && !plan.kept.mayBeRewired();
    }

    private void configure(long block) {
        Raw.putInt(null, block + Abi.LAUNCH_VARIANT, plan.variant);
        Raw.putLong(null, block + Abi.LAUNCH_NUMBER_SYMBOLS, numberSymbols);
        stack.configure(block);
        if (plan.grid != null) {
            plan.grid.use(program);
            plan.grid.configure(block);
        }
    }

    /** Whether the launch may return before its kernel ends, since nothing can come of waiting. */
    private boolean mayGoUnwatched() {
        return isSilent
                && isOnePass()
                && plan.lasts()
                && arrays.isEmpty()
                && deadline.isUnlimited()
                && plan.queue.endsSoon(plan.kept.assuredWork(), launch.size());
    }

    private boolean isOnePass() {
        return !mayRerun && plan.grid == null && portion.isWhole() && passes.wordBytes() == 0;
    }

    private void runPasses() {
        Overlap overlap = isOnePass() && !staged.mayConflict() && cargo.isEmpty()
                ? Overlap.plan(launch, arrays, resources, deadline.isUnlimited(), plan.kernel.nanosAnIndex)
                : null;
        if (overlap != null) {
            runOverlapped(overlap);
        } else if (launch instanceof Loop && !cargo.isEmpty() && (heap == null || !heap.collects())) {
            // A timeout would count the host's work in between.
            cargo.run(this, outcome, deadline.isUnlimited(), plan.kernel.nanosAnIndex);
        } else {
            cargo.bring(launch.rows());
            passes.attempt(staged, arrays, portion, outcome, heap == null ? this : heap.around(this));
        }
        if (heap != null) {
            heap.endAttempt(outcome);
        }
    }

    private void runOverlapped(Overlap overlap) {
        stopwatch.charge();
        long before = figures.uploadNanos;
        overlap.run(rows -> {
            boolean hasSucceeded = Passes.runRows(launch, rows, this, outcome);
            isUnstoppable = overlap.storesEarly;
            return hasSucceeded;
        });
        stopwatch.lap();
        figures.uploadNanos = before + overlap.uploadNanos;
        figures.downloadNanos += overlap.downloadNanos;
    }

    /** The words of an attempt's first pass go with the block. */
    private void sendBlock(DeviceStream stream) {
        if (!isSilent || isBlockSent) {
            plan.sent.forget();
        }
        if (isBlockSent) {
            long words = staged.stagedLaunchBlock() + Abi.LAUNCH_PASS;
            stream.upload(staged.launchBlock() + Abi.LAUNCH_PASS, words, passes.wordBytes());
        } else if (!isSilent || plan.sent.takeChanges()) {
            figures.bytesUploaded += staged.upload();
        }
        isBlockSent = true;
    }

    private void awaitKernel(DeviceStream stream) {
        if (isUnstoppable) {
            stream.finish();
        } else {
            stopwatch.runningNanos += resources.awaitKernel(staleness == null ? null : this::stopIfStale);
        }
        long waited = stopwatch.lap();
        long ran = isTimed ? stream.kernelNanos() : waited;
        figures.kernelNanos += ran;
        // Copies are queued, so the wait covers their end too.
        figures.uploadNanos += Math.max(0, waited - ran);
    }

    private void stopIfStale() {
        Transaction invalid = staleness.findInvalid();
        if (invalid != null) {
            stopwatch.runningNanos += resources.stopKernel();
            throw new Conflict(invalid.changedPath(), new EnteredMonitors(staged).objects(), invalid.isLockFree());
        }
    }
}
