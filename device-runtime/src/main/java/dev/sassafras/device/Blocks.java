package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * A block of {@code launch}: its barrier, and the ways that a thread leaves it.
 *
 * <p>A block with a failed thread stops at its next barrier, and not at the one before, which slower threads may still
 * be leaving. Where threads only ever wait at that barrier, in a loop, the failed one joins them and says so, which costs the
 * others no access to memory. Elsewhere they might wait for it in vain, so it notes the barrier's number and ends.
 */
@Unchecked
final class Blocks {
    private Blocks() {}

    /** Whether the kernel has one of the {@code BLOCK_} features. This is a constant. */
    @AlwaysInline
    static boolean has(int features) {
        return (Raw.blockFeatures() & features) != 0;
    }

    @AlwaysInline
    static int size() {
        return Raw.blockDimX() * Raw.blockDimY() * Raw.blockDimZ();
    }

    @AlwaysInline
    static int place() {
        return (Raw.threadIdxZ() * Raw.blockDimY() + Raw.threadIdxY()) * Raw.blockDimX() + Raw.threadIdxX();
    }

    static void clearControl() {
        if (place() == 0) {
            for (int offset = 0; offset < Abi.SHARED_CONTROL_BYTES; offset += Long.BYTES) {
                Raw.storeShared(offset, 0L);
            }
        }
    }

    @AlwaysInline
    @Replaces("dev/sassafras/Gpu.barrier()V")
    static void barrier() {
        if (has(Abi.BLOCK_CONTROL)) {
            meet(true);
        } else if (Raw.barrierOr(false)) {
            end();
        }
    }

    /**
     * The barrier of a block with control words. If the kernel has both kinds of barrier, tells whether any thread voted
     * true. Others do not vote, since compute-sanitizer wants the lanes of a voting barrier to arrive together.
     */
    @AlwaysInline
    static boolean meet(boolean vote) {
        int mark = nextBarrier();
        ThreadState.barriersPassed(ThreadState.barriersPassed() + 1);
        boolean any = false;
        if (has(Abi.BLOCK_GRID_BARRIER) && has(Abi.BLOCK_BARRIER)) {
            any = barrierOr(vote);
        } else {
            Raw.barrier();
        }
        if (Raw.loadSharedRelaxed(Abi.SHARED_STOP) == mark) {
            end();
        }
        return any;
    }

    /**
     * Lanes that come from different places all run the code of just one of them, and NVIDIA's assembler drops a result
     * that this place does not use. So the result has an effect, though one that never happens.
     */
    @AlwaysInline
    private static boolean barrierOr(boolean vote) {
        boolean any = Raw.barrierOr(vote);
        if (vote && !any) {
            Raw.pause();
        }
        return any;
    }

    /** Tells the next barrier from its neighbours, and is never 0. */
    @AlwaysInline
    static int nextBarrier() {
        return (int) ThreadState.barriersPassed() << 1 | 1;
    }

    /** Ends this thread, and the others of its block at their next barrier. */
    @AlwaysInline
    static void stop() {
        LaneQueue.disband();
        if (has(Abi.BLOCK_CONTROL)) {
            Raw.storeSharedRelaxed(Abi.SHARED_STOP, nextBarrier());
            Raw.blockFence();
        } else if (has(Abi.BLOCK_BARRIER)) {
            barrierOr(true);
        }
        end();
    }

    @AlwaysInline
    private static void end() {
        // Nothing will release its monitors, and other blocks may be waiting for them.
        if (ThreadState.locksHeld() != 0) {
            Raw.storeRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP, 0);
        }
        leave();
        Raw.exit();
    }

    /** The last thing that a thread does. */
    @AlwaysInline
    static void leave() {
        if (has(Abi.BLOCK_GRID_BARRIER)) {
            GridBarrier.leave();
        }
    }

    /** The lowest index that may need this one's values: lanes that shuffle give up together. */
    @AlwaysInline
    static int lowestDependent(int index) {
        return has(Abi.BLOCK_WARP) ? index - Warps.lane() : index;
    }

    /** Waits a while for a monitor. On the processor, the owner's scheduler can tell that it never will be free. */
    @AlwaysInline
    static void awaitMonitor(Object object) {
        if (Raw.blockFeatures() != 0 && !Raw.isGpu()) {
            int owner = Raw.loadIntRelaxed(object, Abi.HEADER_LOCK_OWNER);
            if (owner != 0 && ((owner - 1) / size() == ThreadState.index() / size() || GridBarrier.isPossible())) {
                Raw.awaitChange(Raw.addressOf(object) + Abi.HEADER_LOCK_OWNER, owner);
                return;
            }
        }
        Raw.sleep(Backoff.NAP_NANOS);
    }
}
