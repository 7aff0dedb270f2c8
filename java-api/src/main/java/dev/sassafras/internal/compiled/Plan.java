package dev.sassafras.internal.compiled;

import dev.sassafras.internal.jni.Variant;
import dev.sassafras.internal.kept.KeptUse;
import dev.sassafras.internal.launch.Arguments;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.stage.SentBlock;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.walk.KeptData;
import dev.sassafras.internal.walk.Retrace;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a launch works out before its kernel can run: the shape of its objects, their place on the device, the variant
 * that suits them, its parameters and its grid. A later launch of the kernel whose objects have that shape takes the
 * plan over. From then on a small one also keeps its stream and its blocks. One launch has it at a time.
 */
final class Plan {
    /** A larger block goes back to the pool after each launch, beside whose copies that costs nothing. */
    static final int MOST_LASTING_BYTES = 1 << 20;
    /** The device's clock delays a launch by some microseconds, so a kernel that was shorter is not timed by it. */
    private static final long LEAST_TIMED_NANOS = 100_000;

    final LoadedKernel kernel;
    final LaunchResources resources;
    final LaunchQueue queue;
    final KeptUse kept;

    StagedGraph staged;
    int variant;
    /** Each launch has an array of its own. */
    long[] parameters;
    /** Null unless the launch has one. */
    GridPlan grid;

    SentBlock sent;
    /** For how long its kernel ran when that was last taken, and how much work a queued one then had at most. */
    volatile long kernelNanos;

    double timedWork;
    volatile long lastUse = System.nanoTime();

    /** Null if no other launch can take it over. */
    private final Retrace retrace;

    private final AtomicBoolean isTaken = new AtomicBoolean(true);
    /** One for its being in service, and one for each of its kernels in the queue. */
    private final AtomicInteger holds = new AtomicInteger(1);

    private volatile boolean isRetired;
    private boolean isRepeated;
    private boolean worksInPlace;

    /** Walks the launch's objects. The plan starts out taken. */
    Plan(Arguments arguments, LoadedKernel kernel, KeptData data, LaunchResources resources, LaunchQueue queue) {
        this.kernel = kernel;
        this.resources = resources;
        this.queue = queue;
        this.kept = KeptUse.begin(arguments, kernel.plan, data, resources);
        this.retrace = Retrace.of(kept.graph);
        this.isRetired = retrace == null;
    }

    /** Fails if it is in use, or the launch's objects have another shape. */
    boolean takeOver(Arguments arguments) {
        if (!isTaken.compareAndSet(false, true)) {
            return false;
        }
        boolean fits = false;
        try {
            fits = !isRetired && kept.resume(arguments, retrace);
            isRepeated |= fits;
            return fits;
        } finally {
            if (!fits) {
                putDown();
            }
        }
    }

    /** Copies the objects into staging memory. */
    void stage() {
        if (staged == null) {
            staged = new StagedGraph(kept.graph, resources, worksInPlace);
            resources.keepBlocksSoFar();
            sent = null;
            kernelNanos = Long.MAX_VALUE;
        } else {
            staged.stage();
        }
    }

    /** Works out the variant, its parameters and the grid from what is staged. */
    void choose(Launch launch, boolean needsHeapFrames) {
        int chosen = kernel.chooseVariant(staged, needsHeapFrames);
        if (sent == null || chosen != variant) {
            variant = chosen;
            sent = new SentBlock(staged, code().parameters());
            grid = null;
        }
        parameters = staged.evaluate(code().parameters());
        if (launch instanceof GridLaunch shaped && (grid == null || !grid.serves(shaped.grid(), parameters))) {
            grid = kernel.planGrid(shaped.grid(), variant, parameters);
        }
    }

    Variant code() {
        return kernel.variant(variant);
    }

    /** Whether its stream and its blocks will outlast this launch. */
    boolean lasts() {
        return isRepeated && staged.placement.totalBytes <= MOST_LASTING_BYTES;
    }

    boolean needsTiming() {
        return !resources.isGpu() || kernelNanos >= LEAST_TIMED_NANOS;
    }

    /** Ends the launch's use of it. Any kernel that the launch did not wait for is stopped, unless it is queued. */
    void giveBack(boolean hasSucceeded) {
        boolean isSound = false;
        try {
            kept.close();
            isSound = hasSucceeded;
        } finally {
            if (!isSound) {
                isRetired = true;
            } else if (lasts()) {
                resources.rest();
            } else {
                worksInPlace = mayWorkInPlace();
                resources.close();
                staged = null;
            }
            lastUse = System.nanoTime();
            putDown();
        }
    }

    boolean isRetired() {
        return isRetired;
    }

    /** Frees it, at once or when its launch and its queued kernels have ended. */
    void retire() {
        isRetired = true;
        if (isTaken.compareAndSet(false, true)) {
            letGo();
        }
    }

    /** Keeps its memory until {@link #letGo}. */
    void hold() {
        holds.incrementAndGet();
    }

    void letGo() {
        if (holds.decrementAndGet() == 0) {
            resources.close();
            kept.graph.close();
        }
    }

    /** A kernel that passes once over a small block takes no longer across the bus than the two copies would. */
    private boolean mayWorkInPlace() {
        return kernel.streams
                && kept.graph.reach == null
                && staged.placement.totalBytes <= MOST_LASTING_BYTES
                && staged.placement.largeArrays.isEmpty()
                && !staged.mayConflict()
                && !staged.accumulates();
    }

    private void putDown() {
        if (retrace != null) {
            retrace.unbind();
        }
        isTaken.set(false);
        if (isRetired) {
            retire();
        }
    }
}
