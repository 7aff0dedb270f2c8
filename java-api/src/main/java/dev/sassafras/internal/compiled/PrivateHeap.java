package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.Abi;

/**
 * How much of each thread's stack one launch sets aside for the objects that only their index can reach. A GPU reserves
 * that for every thread that it can hold, which is slow, so a kernel gets none until it has made enough to repay that.
 */
final class PrivateHeap {
    private static final int GRANULE_BYTES = 1024;
    private static final long LEAST_BYTES_IN_ALL = 16 << 20;

    private final Run run;
    private final LoadedKernel kernel;
    private int bytes;
    /** The host must read an object that may have been private. */
    private boolean isForbidden;

    PrivateHeap(Run run) {
        this.run = run;
        this.kernel = run.plan.kernel;
        int least = TestSwitches.ALWAYS_PRIVATE_HEAP ? GRANULE_BYTES : 0;
        give(run.resources.isGpu() ? Math.max(least, kernel.privateBytes) : Abi.MAX_PRIVATE_BYTES);
    }

    /** For the next attempt, or the one that runs. */
    int bytes() {
        return isForbidden || run.heap.collects() ? 0 : bytes;
    }

    void configure(long block) {
        Raw.putInt(null, block + Abi.LAUNCH_PRIVATE_BYTES, bytes());
    }

    /** Whether the attempt has ended with an object that the host must read, and may not be able to. */
    boolean hides(Outcome outcome) {
        return bytes() != 0
                && (outcome.getInt(Abi.LAUNCH_FAILURE_KIND) == Abi.FAILURE_THROWN
                        || mayBePrivate(outcome.getInt(Abi.LAUNCH_FAILURE_KIND), outcome.getLong(Abi.LAUNCH_FAILURE_A))
                        || mayBePrivate(outcome.getInt(Abi.LAUNCH_TRAP_KIND), outcome.getLong(Abi.LAUNCH_TRAP_A)));
    }

    void forbid() {
        isForbidden = true;
    }

    /** After the heap has overflowed: nothing says how much of that was private. */
    boolean growToMost() {
        int before = bytes();
        give(Abi.MAX_PRIVATE_BYTES);
        return bytes() > before;
    }

    /** Notes what the kernel's next launch should get. */
    void learnFrom(Outcome outcome) {
        long used = outcome.getLong(Abi.LAUNCH_PRIVATE_USED);
        long wanted = bytes() + outcome.getLong(Abi.LAUNCH_PRIVATE_EXCESS);
        if (!isForbidden && !run.heap.collects() && used + run.heap.demand() >= LEAST_BYTES_IN_ALL) {
            long enough = wanted > bytes() ? wanted : Math.min(wanted, 4 * used / run.launch.size());
            kernel.privateBytes = (int) Math.min(Abi.MAX_PRIVATE_BYTES, enough + GRANULE_BYTES - 1 & -GRANULE_BYTES);
        }
    }

    private boolean mayBePrivate(int kind, long address) {
        return kind == Abi.FAILURE_UNKNOWN_TYPE && !run.staged.holds(address);
    }

    /** A GPU's private heaps may together be as large as a heap that frees nothing. */
    private void give(int wanted) {
        bytes = wanted;
        if (wanted > 0 && run.resources.isGpu()) {
            long share = kernel.uncollectedBytes / run.resources.residentThreads();
            bytes = (int) Math.min(wanted, Math.min(share, run.resources.maxStackBytes(0))) & -GRANULE_BYTES;
        }
    }
}
