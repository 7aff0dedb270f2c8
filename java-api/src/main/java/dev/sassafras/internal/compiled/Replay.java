package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.graph.Arrivals;
import dev.sassafras.internal.graph.HostGraph;
import dev.sassafras.internal.graph.KeptData;
import dev.sassafras.internal.graph.KeptUse;
import dev.sassafras.internal.graph.Outcome;
import dev.sassafras.internal.graph.Retrace;
import dev.sassafras.internal.graph.StagedGraph;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Parameter;
import dev.sassafras.internal.jni.Program;
import dev.sassafras.internal.jni.Variant;
import java.util.List;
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

    private final LaunchResources resources;
    private final AtomicReference<State> state = new AtomicReference<>(State.CLAIMED);
    private HostGraph graph;
    private StagedGraph staged;
    private Retrace retrace;
    private int variant;
    private Program program;
    private List<Parameter> parameters;
    private long[] words;
    private long alarm;
    private boolean isTimed;

    /** It owns the resources, and starts out claimed. */
    Replay(LoadedKernel kernel, LaunchResources resources) {
        this.kernel = kernel;
        this.resources = resources;
    }

    /** Whether the launch is a single pass that is never run again, and leaves its block as it found it. */
    static boolean suits(Launch launch, LoadedKernel kernel, StagedGraph staged) {
        Variant variant = kernel.linked.compiled().variants().get(kernel.chooseVariant(staged));
        return (launch.operation() == Operation.FOR_EACH_INDEX || launch.isPlane())
                && !variant.allocates()
                && !variant.recursive()
                && !kernel.formatsNumbers
                && !kernel.linked.compiled().usesMonitors()
                && Retrace.suits(staged);
    }

    boolean claim() {
        return state.compareAndSet(State.IDLE, State.CLAIMED);
    }

    /** Ends the caller's claim. Returns null, with nothing done, if the launch is not like the first. */
    Measurements run(Launch launch, KeptData data, Deadline deadline, long start) {
        boolean isUsable = false;
        try {
            Measurements figures;
            try (KeptUse kept = retrace == null
                    ? record(launch, data)
                    : KeptUse.resume(launch.arguments(), retrace, data, resources)) {
                figures = kept == null || retrace == null ? null : run(launch, kept, deadline, start);
            }
            isUsable = retrace != null;
            return figures;
        } finally {
            if (retrace != null) {
                retrace.unbind();
            }
            if (!isUsable || !state.compareAndSet(State.CLAIMED, State.IDLE)) {
                state.set(State.RETIRED);
                free();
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

    private void free() {
        resources.close();
        if (graph != null) {
            graph.close();
        }
        graph = null;
        staged = null;
        retrace = null;
    }

    private KeptUse record(Launch launch, KeptData data) {
        KeptUse kept = KeptUse.begin(launch.arguments(), kernel.plan, data, resources);
        try {
            kept.leaveGraphOpen();
            graph = kept.graph;
            staged = new StagedGraph(graph, resources);
            if (suits(launch, kernel, staged)) {
                prepare();
            }
            return kept;
        } catch (RuntimeException | Error e) {
            kept.close();
            throw e;
        }
    }

    private void prepare() {
        variant = kernel.chooseVariant(staged);
        program = kernel.program(variant, false);
        parameters = kernel.linked.compiled().variants().get(variant).parameters();
        words = new long[parameters.size()];
        alarm = resources.allocateStaging(Integer.BYTES);
        Raw.putInt(null, alarm, 0);
        Raw.putLong(null, staged.stagedLaunchBlock() + Abi.LAUNCH_ALARM, alarm);
        Raw.putInt(null, staged.stagedLaunchBlock() + Abi.LAUNCH_VARIANT, variant);
        retrace = new Retrace(staged, parameters);
        isTimed = true;
    }

    private Measurements run(Launch launch, KeptUse kept, Deadline deadline, long start) {
        DeviceStream stream = resources.stream();
        long bytes = retrace.restage() ? staged.upload() : 0;
        staged.evaluate(parameters, words);
        deadline.check(0);
        kept.prepareAttempt(false, false);
        long launched = System.nanoTime();
        stream.setTimed(isTimed);
        stream.launch(program, staged.launchBlock(), 0, launch.width(), launch.height(), words, 0);
        resources.await(deadline, 0);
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
        try (Arrivals arrivals = new Arrivals(staged, 0, 0)) {
            return Failures.toThrowable(outcome, arrivals, kernel, variant);
        }
    }
}
