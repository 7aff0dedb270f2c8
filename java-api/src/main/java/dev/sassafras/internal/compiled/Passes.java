package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Drain;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Scan;
import dev.sassafras.internal.stage.LargeArrays;
import dev.sassafras.internal.stage.StagedGraph;

/**
 * How often, and with how many threads, one attempt at a launch runs its kernel. The objects and the heap stay on the
 * device between the passes. This class itself runs one pass with a thread for each index.
 */
class Passes {
    static final int WARP_SIZE = Abi.WARP_SIZE;

    final Launch launch;
    final LaunchResources resources;

    private StagedGraph staged;
    private Outcome outcome;
    private LargeArrays arrays;
    private Portion portion;
    private Kernel kernel;

    Passes(Launch launch, LaunchResources resources) {
        this.launch = launch;
        this.resources = resources;
    }

    static Passes of(Launch launch, LaunchResources resources) {
        if (launch instanceof Reduction reduction) {
            return new ReductionPass(reduction, resources);
        } else if (launch instanceof Drain drain) {
            return new TaskPasses(drain, resources);
        }
        return launch instanceof Scan ? new ScanPasses(launch, resources) : new Passes(launch, resources);
    }

    /** Runs the kernel's rows from one on, up to a width and a height, and fetches the outcome's launch block. */
    interface Kernel {
        void run(int first, int width, int height);
    }

    final void attempt(StagedGraph staged, LargeArrays arrays, Portion portion, Outcome outcome, Kernel kernel) {
        this.staged = staged;
        this.arrays = arrays;
        this.portion = portion;
        this.outcome = outcome;
        this.kernel = kernel;
        runAll();
    }

    void runAll() {
        Span rows;
        for (int chunk = 0; (rows = portion.chunk(launch, chunk)) != null; chunk++) {
            bring(rows);
            if (!runRows(launch, rows, kernel, outcome)) {
                return;
            }
        }
    }

    /** Returns whether the attempt goes on. */
    static boolean runRows(Launch launch, Span rows, Kernel kernel, Outcome outcome) {
        int end = (int) rows.end();
        kernel.run((int) rows.first(), launch.isPlane() ? launch.width() : end, launch.isPlane() ? end : 1);
        return outcome.hasSucceeded();
    }

    final Portion portion() {
        return portion;
    }

    /** Whether an attempt may be abandoned even though the kernel neither allocates nor recurses. */
    boolean mayRunOutOfRoom() {
        return false;
    }

    /** How many bytes of PASS_ words go up before each pass. */
    final int wordBytes() {
        return getClass() == Passes.class ? 0 : Abi.PASS_BYTES;
    }

    /** How many consecutive threads must run at once. */
    int threadsTogether() {
        return 1;
    }

    /** Names the objects that the passes hold outside any object, when so many of this pass's threads are done. */
    void findRoots(Survivors survivors, int done) {}

    /** Takes what an attempt that succeeded has left outside the objects, before any of the host's is changed. */
    void fetch(Arrivals arrivals) {}

    /** Hands that on, once the attempt is sure to count. */
    void finish(Arrivals arrivals) {}

    final Outcome outcome() {
        return outcome;
    }

    /** Sets a PASS_ word for the passes from now on. */
    final void set(int word, long value) {
        Raw.putLong(null, staged.stagedLaunchBlock() + Abi.LAUNCH_PASS + word, value);
    }

    /** Returns whether the attempt goes on. */
    final boolean run(int step, int threads) {
        bring(launch.rows());
        set(Abi.PASS_STEP, step);
        kernel.run(0, threads, 1);
        return outcome.hasSucceeded();
    }

    private void bring(Span rows) {
        arrays.upload(resources.stream(), rows);
        arrays.noteRun(rows);
    }
}
