package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Drain;
import dev.sassafras.internal.launch.InRounds;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Scan;

/**
 * How often, and with how many threads, one attempt at a launch runs its kernel. The objects and the heap stay on the
 * device between the passes. This class itself runs one pass with a thread for each index.
 */
class Passes {
    static final int WARP_SIZE = Abi.WARP_SIZE;

    final Run run;
    final Launch launch;
    final LaunchResources resources;

    Passes(Run run) {
        this.run = run;
        this.launch = run.launch;
        this.resources = run.resources;
    }

    static Passes of(Run run) {
        if (run.launch instanceof Reduction reduction) {
            return new ReductionPass(run, reduction);
        } else if (run.launch instanceof Drain drain) {
            return new TaskPasses(run, drain);
        } else if (run.launch instanceof InRounds rounds) {
            return new RoundPasses(run, rounds);
        }
        return run.launch instanceof Scan ? new ScanPasses(run) : new Passes(run);
    }

    void runAll() {
        Span rows;
        for (int chunk = 0; (rows = run.portion.chunk(launch, chunk)) != null; chunk++) {
            run.bring(rows);
            if (!run.pass(rows)) {
                return;
            }
        }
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

    /** Sets a PASS_ word for the passes from now on. */
    final void set(int word, long value) {
        Raw.putLong(null, run.staged.staging + Abi.LAUNCH_PASS + word, value);
    }

    /** Returns whether the attempt goes on. */
    final boolean step(int step, int threads) {
        run.bring(launch.rows());
        set(Abi.PASS_STEP, step);
        return run.pass(new Span(0, threads));
    }
}
