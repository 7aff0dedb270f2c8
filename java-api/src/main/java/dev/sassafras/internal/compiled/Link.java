package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.kept.KeptUse;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.SentBlock;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.walk.HostGraph;
import dev.sassafras.internal.walk.Retrace;
import java.util.Arrays;

/** One launch of a {@link Chain}. Its kernel stores only numbers, only in kept data, and is never run again. */
final class Link {
    final KeptUse kept;
    StagedGraph staged;

    private final Launch launch;
    final LoadedKernel kernel;
    private final Retrace retrace;
    private final LaunchQueue queue;
    /**
     * Whether it and all before it are proven to succeed at once. No stop reaches those, so the next need not look how they
     * have ended.
     */
    private boolean isSure;

    private long silentSignals;
    private int variant;
    private GridPlan grid;
    private SentBlock sent;
    /** Null until the stream's chain has the kernel. */
    private long[] parameters;
    /** Whether it stages the same for as long as it fits, and takes all its parameters from that or from kept data. */
    boolean isConstant;

    private Link(Launch launch, LoadedKernel kernel, KeptUse kept, LaunchQueue queue) {
        this.queue = queue;
        this.launch = launch;
        this.kernel = kernel;
        this.kept = kept;
        this.retrace = Retrace.of(kept.graph);
    }

    /** Stages a launch on trial. Returns null if no chain can have it. */
    static Link of(CompiledBackend device, Launch launch, LaunchResources trial) {
        LoadedKernel kernel = device.load(KernelFinder.find(launch));
        KeptUse kept = KeptUse.begin(launch, kernel.plan, device.plans.kept, trial);
        Link link = null;
        try (kept) {
            Link candidate = new Link(launch, kernel, kept, device.plans.queue);
            link = candidate.retrace != null && kept.graph.reach != null && candidate.tryOut(trial) ? candidate : null;
        } finally {
            if (link == null) {
                kept.graph.close();
            }
        }
        return link;
    }

    /** Its objects must be as they were when it was made or last refreshed. */
    void moveTo(LaunchMemory memory, long signalsThatStayClear) {
        silentSignals = signalsThatStayClear;
        staged = new StagedGraph(kept.graph, memory, false);
        sent = new SentBlock(staged, kernel.variant(variant).parameters());
    }

    /**
     * Stages the launch's objects as they are now, looks for forgotten uploads, and gives the stream's chain the
     * parameters. Returns false if the launch no longer fits. The chain's claims must be held.
     */
    boolean refresh(int place, Link before) {
        retrace.unbind();
        if (!kept.resume(launch, retrace)) {
            return false;
        }
        try (kept) {
            staged.stage();
            long[] words = staged.evaluate(kernel.variant(variant).parameters());
            if (kernel.chooseVariant(staged, false) != variant
                    || launch instanceof GridLaunch shaped && !grid.serves(shaped.grid(), words)) {
                return false;
            }
            kept.check(staged, launch);
            boolean isBrief = queue.endsSoon(kept.assuredWork() * Chain.MOST_LINKS, launch.size());
            if (parameters == null) {
                isSure = isBrief && (before == null || before.isSure);
            } else if (isSure && !isBrief) {
                return false;
            }
            configure();
            link(place, before == null || before.isSure ? 0 : (int) (staged.device - before.staged.device), words);
            return true;
        } catch (RuntimeException refusal) {
            // Once the launches before it have run, the launch on its own meets that again.
            return false;
        }
    }

    /** Lets go of the objects that are not kept, whose arenas may then be closed. */
    void rest() {
        if (!isConstant) {
            retrace.unbind();
        }
    }

    /** Returns whether the device needs what is staged. */
    boolean takeChanges() {
        return sent.takeChanges();
    }

    /** Whether a launch would still run this kernel. */
    boolean isFresh() {
        return KernelFinder.find(launch) == kernel.linked;
    }

    /** What its kernel has thrown, or null. */
    Throwable fetchFailure() {
        Outcome outcome = new Outcome(staged);
        outcome.fetchLaunchBlock();
        return outcome.hasSucceeded()
                ? null
                : Failures.toThrowable(outcome, new Arrivals(staged, 0, 0), kernel, variant);
    }

    private boolean tryOut(LaunchMemory trial) {
        staged = new StagedGraph(kept.graph, trial, false);
        variant = kernel.chooseVariant(staged, false);
        Variant code = kernel.variant(variant);
        long[] words = staged.evaluate(code.parameters());
        grid = launch instanceof GridLaunch shaped ? kernel.planGrid(shaped.grid(), variant, words) : null;
        isConstant = hasOnlyConstants(kept.graph);
        boolean mayRerun = code.allocates()
                || code.recursive()
                || code.mayHandBack()
                || staged.mayStartAgain()
                || grid != null && grid.mayRerun();
        return !mayRerun
                && Run.changesOnlyNumbers(code, staged, kept)
                && !kernel.readsClock
                && !kernel.formatsNumbers
                && staged.placement.largeArrays.isEmpty()
                && staged.placement.totalBytes <= Plan.MOST_LASTING_BYTES;
    }

    /** A lambda's captures never change, and nor do a record's components. */
    private boolean hasOnlyConstants(HostGraph graph) {
        for (int entry = 1; entry < graph.size(); entry++) {
            Class<?> type = graph.type(entry).type();
            boolean isLambda = type.isHidden() && type.isSynthetic();
            if (!graph.isKept(entry) && (graph.object(entry) != launch.kernel() || !isLambda && !type.isRecord())) {
                return false;
            }
        }
        return Arrays.stream(graph.plan.roots).noneMatch(Root.Static.class::isInstance);
    }

    private void configure() {
        if (isSure) {
            Raw.putLong(null, staged.staging + Abi.LAUNCH_SIGNALS, silentSignals);
        }
        Raw.putInt(null, staged.staging + Abi.LAUNCH_VARIANT, variant);
        if (grid != null) {
            grid.configure(staged.staging);
        }
    }

    private void link(int place, int distance, long[] words) {
        DeviceStream stream = staged.memory.stream();
        if (Arrays.equals(words, parameters)) {
            return;
        } else if (grid != null) {
            grid.link(stream, place, distance, staged.device, words);
        } else {
            stream.link(
                    place,
                    distance,
                    kernel.program(variant, false),
                    staged.device,
                    launch.width(),
                    launch.height(),
                    words);
        }
        parameters = words;
    }
}
