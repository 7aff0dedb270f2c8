package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** The barrier of a whole grid. One thread of each block waits for the others, between two block barriers. */
@Unchecked
final class GridBarrier {
    private static final long ARRIVAL = 1;
    private static final long DEPARTURE = 1L << Integer.SIZE | ARRIVAL;
    private static final int STOPPED = 1;
    private static final int NO_STOP = -1;

    private GridBarrier() {}

    /** Whether all blocks run at once. */
    static boolean isPossible() {
        return Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_IS_COOPERATIVE) != 0;
    }

    @AlwaysInline
    @Replaces("dev/sassafras/Gpu.gridBarrier()V")
    static void await() {
        if (Blocks.meet(false)) {
            Stopping.rerun(Abi.RERUN_MIXED_BARRIERS);
        }
        // Any thread may have returned, so the first to ask stands for the block. One lane of each warp asks.
        int mark = Blocks.nextBarrier();
        if ((!Raw.isGpu() || Raw.lane() == Integer.numberOfTrailingZeros(Raw.activeLanes()))
                && Raw.getAndSetShared(Abi.SHARED_DELEGATE, mark) != mark) {
            awaitBlocks();
        }
        Blocks.meet(false);
    }

    @AlwaysInline
    private static void awaitBlocks() {
        if (!isPossible()) {
            Stopping.rerun(Abi.RERUN_GRID);
        }
        long launch = Raw.launchBlock();
        int round = Raw.loadIntRelaxed(launch, Abi.LAUNCH_GRID_ROUND) & ~STOPPED;
        count(ARRIVAL);
        int seen;
        while ((seen = Raw.loadIntRelaxed(launch, Abi.LAUNCH_GRID_ROUND)) == round) {
            Raw.awaitChange(launch + Abi.LAUNCH_GRID_ROUND, round);
        }
        Raw.fence();
        if (seen == (round | STOPPED)) {
            Blocks.stop();
        }
    }

    /** A block whose threads have all ended counts as arrived from then on. */
    static void leave() {
        Raw.blockFence();
        if (Raw.getAndAddShared(Abi.SHARED_ENDED, 1) == Blocks.size() - 1) {
            count(DEPARTURE);
        }
    }

    /** The last block ends the round: for good if a thread has failed, so that all blocks see the same. */
    private static void count(long change) {
        long launch = Raw.launchBlock();
        Raw.fence();
        long counts = Raw.getAndAdd(launch, Abi.LAUNCH_GRID_COUNTS, change) + change;
        if ((int) counts != Raw.gridDimX() * Raw.gridDimY() * Raw.gridDimZ()) {
            return;
        }
        Raw.fence();
        int round = Raw.loadIntRelaxed(launch, Abi.LAUNCH_GRID_ROUND);
        if (Raw.loadIntRelaxed(launch, Abi.LAUNCH_STOP) == NO_STOP) {
            Raw.store(launch, Abi.LAUNCH_GRID_COUNTS, (counts >>> Integer.SIZE) * DEPARTURE);
            Raw.fence();
            Raw.storeRelaxed(launch, Abi.LAUNCH_GRID_ROUND, round + 2);
        } else {
            Raw.storeRelaxed(launch, Abi.LAUNCH_GRID_ROUND, round | STOPPED);
        }
    }
}
