package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Barriers for some of a block's threads. Each is a word of shared memory, with its round above its arrivals. A GPU's
 * own named barriers would wait for a failed thread for ever, beyond the reach of a timeout.
 */
@Unchecked
final class NamedBarriers {
    private static final int ROUND = 1 << 20;

    private NamedBarriers() {}

    @AlwaysInline
    @Replaces("dev/sassafras/Gpu.arrive(II)V")
    static void arrive(int barrier, int threads) {
        count(barrier, threads);
    }

    @AlwaysInline
    @Replaces("dev/sassafras/Gpu.arriveAndWait(II)V")
    static void arriveAndWait(int barrier, int threads) {
        int next = count(barrier, threads);
        while (true) {
            // Read first, so that a round that ended before the failure is seen to have ended.
            boolean isStopped = Raw.loadSharedRelaxed(Abi.SHARED_STOP) != 0;
            Raw.blockFence();
            int word = Raw.loadSharedRelaxed(offset(barrier));
            if ((word & -ROUND) - next >= 0) {
                break;
            }
            if (isStopped) {
                Blocks.stop();
            }
            Raw.awaitChange(Raw.addressOf(Raw.sharedObject(0)) + offset(barrier), word);
        }
        Raw.blockFence();
    }

    /** Arrives, and returns the round after the one that it arrived in. */
    @AlwaysInline
    private static int count(int barrier, int threads) {
        if (barrier < 0 || barrier >= Abi.NAMED_BARRIERS || threads < 1 || threads > Blocks.size()) {
            throw new IllegalArgumentException(
                    "A named barrier has a number from 0 to 15, and from 1 to all of the block's threads");
        }
        Raw.blockFence();
        int word = Raw.getAndAddShared(offset(barrier), 1);
        // Arrivals for the next round may come before the last one of this round has taken its count away.
        int earlier = word & ROUND - 1;
        if (earlier % threads == threads - 1) {
            Raw.getAndAddShared(offset(barrier), ROUND - threads);
        }
        return (word & -ROUND) + (earlier / threads + 1) * ROUND;
    }

    private static int offset(int barrier) {
        return Abi.SHARED_NAMED_BARRIERS + barrier * Integer.BYTES;
    }
}
