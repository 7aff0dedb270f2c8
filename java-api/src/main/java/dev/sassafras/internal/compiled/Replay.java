package dev.sassafras.internal.compiled;

import dev.sassafras.Grid;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.events.Events;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.kept.KeptUse;
import dev.sassafras.internal.kept.Retrace;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.walk.KeptData;
import dev.sassafras.spi.Carrier;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A launch on resident data that keeps its stream and its block on the device, so that repeating it takes just the
 * kernel and the wait. Nothing comes back unless the kernel raises an alarm in the host's memory.
 */
final class Replay {
    /** The device's clock delays a launch by some microseconds, so a shorter one is timed by the host's. */
    private static final long LEAST_TIMED_NANOS = 100_000;

    private enum State {
        IDLE,
        CLAIMED,
        RETIRED
    }

    final LoadedKernel kernel;

    private final Class<?> kind;
    /** Null for a line or a plane. */
    private final Grid grid;

    private final WeakReference<Class<?>> subjectClass;
    private final KernelFinder.Choice choice;
    private final LaunchResources resources;
    private final AtomicReference<State> state = new AtomicReference<>(State.CLAIMED);
    private KeptUse kept;
    private StagedGraph staged;
    private Retrace retrace;
    private int variant;
    private Program program;
    private List<Parameter> parameters;
    private long[] words;
    private GridPlan gridPlan;
    private long alarm;
    private boolean isTimed;

    /** It owns the resources, and starts out claimed. */
    Replay(Launch launch, LoadedKernel kernel, LaunchResources resources) {
        this.kind = launch.getClass();
        this.grid = gridOf(launch);
        this.subjectClass = new WeakReference<>(launch.kernel().getClass());
        this.choice = KernelFinder.choiceFor(launch);
        this.kernel = kernel;
        this.resources = resources;
    }

    /** Whether the launch is a single pass that is never run again, and leaves its block as it found it. */
    static boolean suits(Launch launch, LoadedKernel kernel, StagedGraph staged) {
        Variant variant = kernel.linked.compiled().variants().get(kernel.chooseVariant(staged));
        boolean isOnePass = launch instanceof GridLaunch
                // A carrier's class does not tell its code.
                ? GridPlan.isForeseeable(variant.blocks()) && !(launch.kernel() instanceof Carrier)
                : launch instanceof Loop.EachIndex || launch instanceof Loop.EachPoint;
        return isOnePass
                && !staged.mayStartAgain()
                && !variant.allocates()
                && !variant.recursive()
                && !kernel.formatsNumbers
                && !kernel.linked.compiled().usesMonitors()
                && Retrace.suits(staged);
    }

    private static Grid gridOf(Launch launch) {
        return launch instanceof GridLaunch shaped ? shaped.grid() : null;
    }

    /** Fails if it is in use, or has not the code that such a launch needs. */
    boolean claim(Launch launch) {
        return subjectClass.refersTo(launch.kernel().getClass())
                && kind == launch.getClass()
                && Objects.equals(grid, gridOf(launch))
                && choice.is(kernel.linked)
                && state.compareAndSet(State.IDLE, State.CLAIMED);
    }

    /** Runs the first launch, and ends the claim. Returns null, with nothing done, if that does not suit. */
    Measurements record(Launch launch, KeptData data, Deadline deadline, long start) {
        Measurements figures = null;
        try (KeptUse use = KeptUse.begin(launch, kernel.plan, data, resources)) {
            use.leaveGraphOpen();
            kept = use;
            staged = new StagedGraph(use.graph, resources);
            if (suits(launch, kernel, staged) && prepare(launch)) {
                figures = run(launch.width(), launch.height(), deadline, start);
            }
        } finally {
            endClaim(figures != null);
        }
        return figures;
    }

    /** Ends the caller's claim. Returns null, with nothing done, if the launch is not like the first. */
    Measurements repeat(String device, int width, int height, Object subject, Deadline deadline) {
        long start = System.nanoTime();
        Object event = null;
        Measurements figures = null;
        boolean isUsable = false;
        try {
            try (KeptUse use = kept.resume(subject, retrace, start) ? kept : null) {
                if (use != null) {
                    event = Events.beginLaunch();
                    figures = run(width, height, deadline, start);
                }
            }
            isUsable = true;
            return figures;
        } finally {
            endClaim(isUsable);
            if (figures != null || !isUsable) {
                Events.endLaunch(event, device, kernel.name(), width * height, figures);
            }
        }
    }

    /** Frees it, at once or when its claim ends. */
    void retire() {
        if (state.getAndSet(State.RETIRED) == State.IDLE) {
            free();
        }
    }

    boolean isRetired() {
        return state.get() == State.RETIRED;
    }

    private void endClaim(boolean isUsable) {
        if (retrace != null) {
            retrace.unbind();
        }
        if (!isUsable || !state.compareAndSet(State.CLAIMED, State.IDLE)) {
            state.set(State.RETIRED);
            free();
        }
    }

    private void free() {
        resources.close();
        if (kept != null) {
            kept.graph.close();
        }
        kept = null;
        staged = null;
        retrace = null;
    }

    /** Returns false if a grid may have to run again after all. */
    private boolean prepare(Launch launch) {
        variant = kernel.chooseVariant(staged);
        program = kernel.program(variant, false);
        parameters = kernel.linked.compiled().variants().get(variant).parameters();
        words = staged.evaluate(parameters);
        gridPlan = kernel.planGrid(launch, variant, words);
        alarm = resources.allocateStaging(Integer.BYTES);
        Raw.putInt(null, alarm, 0);
        Raw.putLong(null, staged.stagedLaunchBlock() + Abi.LAUNCH_ALARM, alarm);
        Raw.putInt(null, staged.stagedLaunchBlock() + Abi.LAUNCH_VARIANT, variant);
        retrace = new Retrace(staged, parameters);
        isTimed = true;
        return gridPlan == null || !gridPlan.mayRerun();
    }

    /** Returns null, with nothing done, if the shared arrays have other lengths now. */
    private Measurements run(int width, int height, Deadline deadline, long start) {
        DeviceStream stream = resources.stream();
        retrace.restage();
        staged.evaluate(parameters, words);
        if (gridPlan != null) {
            if (!gridPlan.serves(words)) {
                return null;
            }
            gridPlan.configure(staged.stagedLaunchBlock());
        }
        kept.check(staged, width, height);
        long bytes = retrace.takeChanges() ? staged.upload() : 0;
        resources.watch(deadline, 0);
        kept.prepareAttempt(false, false);
        long launched = System.nanoTime();
        stream.setTimed(isTimed);
        if (gridPlan != null) {
            gridPlan.launch(stream, staged.launchBlock(), words, 0);
        } else {
            stream.launch(program, staged.launchBlock(), 0, width, height, words, 0);
        }
        resources.awaitKernel(null);
        long ran = isTimed ? stream.kernelNanos() : System.nanoTime() - launched;
        isTimed = ran >= LEAST_TIMED_NANOS;
        if (Raw.getInt(null, alarm) != 0) {
            throw Throwables.rethrow(failure());
        }
        kept.commit();
        return new Measurements(
                bytes + kept.bytesUploaded(),
                kept.bytesDownloaded(),
                0,
                launched - start,
                ran,
                0,
                System.nanoTime() - start);
    }

    private Throwable failure() {
        Outcome outcome = new Outcome(staged);
        outcome.fetchLaunchBlock();
        Arrivals arrivals = new Arrivals(staged, 0, 0);
        return Failures.toThrowable(outcome, arrivals, kernel, variant);
    }
}
