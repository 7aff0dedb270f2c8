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
import dev.sassafras.internal.kept.KeptUse;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.stage.LargeArrays;
import dev.sassafras.internal.stage.StagedGraph;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Stages a launch by its plan, and runs its kernel: once, or again with more of what it ran out of. */
final class Run implements Cargo.Kernel {
    final Launch launch;
    final Deadline deadline;
    final Plan plan;
    final LaunchResources resources;
    final Cargo cargo;
    final StagedGraph staged;
    final Portion portion;
    final Stopwatch stopwatch;
    final Passes passes;
    final LargeArrays arrays;
    /** Null unless indices are to be left out, and others that need the JVM are to be found. */
    final HandBack handBack;

    /** Null unless the kernel allocates. */
    LaunchHeap heap;
    /** The last attempt's. */
    Outcome outcome;

    TrapNotes notes;
    /** Whether the last attempt counts, though some of its indices need the JVM. */
    boolean stands;
    /**
     * Whether the kernel changes nothing in the launch's block unless it fails. It then raises an alarm in the host's
     * memory, so the block need not be fetched, nor sent again for a launch that has the same.
     */
    boolean isSilent;
    /** Whether the host's arrays are being stored to while the kernel runs. */
    boolean isUnstoppable;

    private final Measurements figures;
    private final long numberSymbols;
    /** Null unless the launch may conflict with another thread. */
    private final StalenessCheck staleness;

    private LaunchStack stack;
    /** Null unless the kernel has one. */
    private PrivateHeap privateHeap;

    private Program program;
    private boolean mayRerun;
    private boolean mayTrap;
    private boolean isBlockSent;
    private boolean isTimed;
    private long queuedAt;
    /** The most indices for one kernel of the attempt. */
    private int atOnce = Integer.MAX_VALUE;

    Run(Execution execution, Plan plan, Cargo cargo, boolean isFirst, long symbols) {
        this.launch = execution.onDevice();
        this.portion = execution.portion;
        this.stopwatch = execution.stopwatch;
        this.deadline = execution.deadline;
        plan.kept.check(plan.staged, launch);
        portion.begin(plan.staged);
        this.plan = plan;
        this.cargo = cargo;
        this.handBack = execution.handBack;
        this.staged = plan.staged;
        this.resources = plan.resources;
        this.figures = stopwatch.figures;
        this.numberSymbols = symbols;
        this.passes = Passes.of(this);
        this.arrays = new LargeArrays(staged, launch, portion.isWhole(), handBack != null);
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
        configure(staged.staging);
        if (mayGoUnwatched()) {
            plan.queue.add(plan, program, launch, figures);
            return null;
        }
        plan.queue.await();
        if (heap != null) {
            heap.beginAttempt();
        }
        arrays.restore(resources.stream());
        cargo.beginAttempt(handBack != null || heap != null && heap.collects());
        if (handBack != null) {
            notes = handBack.send(this);
            Raw.putLong(null, staged.staging + Abi.LAUNCH_HAND_BACK, notes.address);
        }
        plan.kept.prepareAttempt(mayRerun || staged.mayStartAgain());
        boolean mayThin = mayThin();
        atOnce = mayThin ? plan.kernel.crowding.width(launch.size(), resources.residentThreads()) : Integer.MAX_VALUE;
        // The device's clock takes only the last piece.
        isTimed = (plan.needsTiming() || cargo.hasPieces()) && atOnce >= launch.size();
        resources.stream().setTimed(isTimed);
        long before = figures.kernelNanos;
        runPasses();
        plan.kernelNanos = figures.kernelNanos - before;
        plan.timedWork = 0;
        plan.kernel.congestion.record(outcome);
        plan.kernel.nanosAnIndex = (double) plan.kernelNanos / launch.size();
        if (mayThin && outcome.hasSucceeded()) {
            plan.kernel.crowding.record(
                    launch.size(),
                    atOnce,
                    resources.residentThreads(),
                    plan.kernelNanos,
                    heap.allocatedBytes() + (long) stack.bytes() * launch.size());
        }
        int reasons = outcome.getInt(Abi.LAUNCH_RERUN);
        if (privateHeap != null && (reasons & ~Abi.RERUN_HAND_BACK) == 0) {
            privateHeap.learnFrom(outcome);
            if (privateHeap.hides(outcome)) {
                return Verdict.Shortage.VISIBLE_OBJECT;
            }
        }
        return reasons == 0 || (reasons & Abi.RERUN_HAND_BACK) != 0 ? null : Verdict.Shortage.among(reasons);
    }

    boolean isTrapped() {
        return !stands && outcome.getInt(Abi.LAUNCH_TRAP_KIND) != 0;
    }

    /** Takes the last attempt back, and gives the next one more; or throws if there is no more. */
    void relieve(Verdict.Shortage shortage) {
        plan.kept.undo();
        switch (shortage) {
            case GRID -> plan.grid.revise(outcome);
            case STACK -> stack.grow();
            case HEAP_FRAMES -> choose(true);
            case HEAP -> heap.grow(privateHeap != null && privateHeap.growToMost());
            case VISIBLE_OBJECT -> privateHeap.forbid();
            case TASKS -> {} // The passes have counted how many there are.
        }
    }

    /** Sends the elements of large arrays that these rows need. */
    void bring(Span rows) {
        arrays.upload(resources.stream(), rows);
        arrays.noteRun(rows);
    }

    /** Runs some rows, or a pass's threads, and returns whether the attempt goes on. */
    boolean pass(Span rows) {
        int width = launch.isPlane() ? launch.width() : (int) rows.end();
        int height = launch.isPlane() ? (int) rows.end() : 1;
        if (heap != null && heap.waves != null) {
            heap.waves.run((int) rows.first(), width, height);
        } else {
            runKernel((int) rows.first(), width, height);
        }
        return outcome.hasSucceeded();
    }

    void runKernel(int first, int width, int height) {
        queue(first, width, height);
        await();
    }

    @Override
    public boolean run(Span rows, Runnable gathering, Runnable making) {
        bring(rows);
        queue((int) rows.first(), (int) rows.end(), 1);
        gathering.run();
        stopwatch.enter(Phase.DOWNLOAD);
        making.run();
        stopwatch.enter(Phase.KERNEL);
        await();
        return outcome.hasSucceeded();
    }

    private void queue(int first, int width, int height) {
        DeviceStream stream = resources.stream();
        sendBlock(stream);
        stopwatch.charge();
        stopwatch.enter(Phase.KERNEL);
        if (!isUnstoppable) {
            resources.watch(deadline, stopwatch.runningNanos);
        }
        if (plan.grid != null) {
            plan.grid.launch(stream, staged.device, plan.parameters, stack.bytes());
        } else {
            for (; width - first > atOnce; first += atOnce) {
                launch(first, first + atOnce, height);
            }
            launch(first, width, height);
        }
        // A GPU copies behind the kernel, which saves a second wait. The processor would wait here, with no limit.
        if (!isSilent && resources.isGpu()) {
            queueNotes();
            outcome.queueLaunchBlock();
        }
    }

    private void launch(int first, int width, int height) {
        int stackBytes = stack.bytes() + (privateHeap == null ? 0 : privateHeap.bytes());
        resources.stream()
                .launch(program, staged.device, first, width, height, plan.parameters, stackBytes, handBack != null);
    }

    /** Not if an index might wait for one of a later piece. */
    private boolean mayThin() {
        return resources.isGpu()
                && launch instanceof Loop
                && !launch.isPlane()
                && portion.isWhole()
                && heap != null
                && !heap.collects()
                && handBack == null
                && !plan.kernel.handBacks.mayWait;
    }

    private void await() {
        if (isUnstoppable) {
            resources.stream().finish();
        } else {
            queuedAt = handBack == null ? 0 : System.nanoTime();
            stopwatch.runningNanos +=
                    resources.awaitKernel(staleness == null && handBack == null ? null : this::oversee);
        }
        long waited = stopwatch.lap();
        long ran = isTimed ? resources.stream().kernelNanos() : waited;
        figures.kernelNanos += ran;
        // Copies are queued, so the wait covers their end too.
        figures.uploadNanos += Math.max(0, waited - ran);
        if (isSilent ? resources.isAlarmed() : !resources.isGpu()) {
            queueNotes();
            outcome.fetchLaunchBlock();
        }
    }

    private void queueNotes() {
        if (notes != null) {
            notes.queueDownload();
        }
    }

    private void choose(boolean needsHeapFrames) {
        stopwatch.enter(Phase.PREPARE);
        plan.choose(launch, needsHeapFrames);
        Variant code = plan.code();
        GridPlan grid = plan.grid;
        stack = new LaunchStack(plan.kernel, resources, code.recursive());
        heap = code.allocates() ? new LaunchHeap(this) : null;
        privateHeap = code.hasPrivateHeap() ? new PrivateHeap(this) : null;
        mayRerun = code.allocates() || code.recursive() || passes.mayRunOutOfRoom() || grid != null && grid.mayRerun();
        mayTrap = (code.mayHandBack() || staged.graph.mayLackCode) && !HandBack.isForbidden(launch, plan.kernel.linked);
        mayRerun |= mayTrap || handBack != null;
        isSilent = !mayRerun && changesOnlyNumbers(code, staged, plan.kept);
    }

    /** Whether all that a kernel which succeeds leaves behind is numbers in kept data. */
    static boolean changesOnlyNumbers(Variant code, StagedGraph staged, KeptUse kept) {
        return !code.blocks().cooperative() && staged.isOnlyRead() && !kept.mayBeRewired();
    }

    private void configure(long block) {
        Raw.putInt(null, block + Abi.LAUNCH_VARIANT, plan.variant);
        Raw.putLong(null, block + Abi.LAUNCH_NUMBER_SYMBOLS, numberSymbols);
        Raw.putLong(null, block + Abi.LAUNCH_HAND_BACK, mayTrap ? Abi.HAND_BACK_ALL : 0);
        long now = plan.kernel.readsClock ? ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) : 0;
        Raw.putLong(null, block + Abi.LAUNCH_CLOCK, now);
        Raw.putInt(null, block + Abi.LAUNCH_ADMITS_ALL, plan.kernel.congestion.admitsAll() ? 1 : 0);
        stack.configure(block);
        if (privateHeap != null) {
            privateHeap.configure(block);
        }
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
        Overlap overlap =
                !arrays.isEmpty() && isOnePass() && !staged.mayConflict() && cargo.isEmpty() ? new Overlap(this) : null;
        if (overlap != null && overlap.pays()) {
            overlap.runAll();
        } else if (launch instanceof Loop && !cargo.isEmpty() && (heap == null || !heap.collects())) {
            // A timeout would count the host's work in between, and a trap may spoil the results that it has made.
            cargo.run(this, outcome, deadline.isUnlimited() && handBack == null, plan.kernel.nanosAnIndex);
        } else {
            cargo.bring(launch.rows());
            passes.runAll();
        }
        if (heap != null) {
            heap.endAttempt(outcome);
        }
    }

    /** The words of an attempt's first pass go with the block. */
    private void sendBlock(DeviceStream stream) {
        if (!isSilent || isBlockSent) {
            plan.sent.forget();
        }
        if (isBlockSent) {
            long words = staged.staging + Abi.LAUNCH_PASS;
            stream.upload(staged.device + Abi.LAUNCH_PASS, words, passes.wordBytes());
        } else if (!isSilent || plan.sent.takeChanges()) {
            figures.bytesUploaded += staged.upload();
        }
        isBlockSent = true;
    }

    private void oversee() {
        HandBackHistory history = plan.kernel.handBacks;
        if (handBack != null
                && history.mayWait
                && (handBack.leavesOutAny() || resources.isAlarmed())
                && System.nanoTime() - queuedAt > history.patienceNanos(launch.size(), plan.kernel.nanosAnIndex)) {
            stopwatch.runningNanos += resources.stopKernel();
            throw new Stalled();
        }
        Transaction invalid = staleness == null ? null : staleness.findInvalid();
        if (invalid != null) {
            stopwatch.runningNanos += resources.stopKernel();
            throw new Conflict(invalid.changedPath(), new EnteredMonitors(staged).objects(), invalid.isLockFree());
        }
    }
}
