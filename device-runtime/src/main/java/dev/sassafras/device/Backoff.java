package dev.sassafras.device;

/** How a GPU's thread waits when others are in its way: ever longer, and with a report to {@link Admission}. */
@Unchecked
public final class Backoff {
    /** A GPU wakes all who sleep for long at the same tick, so a monitor's waiter takes a random number of short naps. */
    static final int NAP_NANOS = 200;

    /** Every warp of a GPU may be looking at one word, and the owner's own accesses queue behind theirs. */
    private static final int MOST_NAPS_SHIFT = 9;

    /** A spin's word may be about to change for just this thread, as a ticket lock's does. */
    private static final int MOST_SPIN_LOSSES = 8;

    private Backoff() {}

    /** Returns how many naps to take after so many losses in a row. */
    @AlwaysInline
    static int afterLoss(int seed, int losses) {
        if (losses == 1) {
            Admission.countLoss();
        }
        int random = (seed + losses * 0x632BE5AB) * 0x9E3779B1;
        return random >>> 1 >>> Integer.SIZE - 1 - Math.min(losses >>> 1, MOST_NAPS_SHIFT);
    }

    /** One trip of a loop that waits for another thread. */
    @NeverInline
    public static void spin() {
        if (Raw.isGpu()) {
            ThreadState.losses(Math.min(ThreadState.losses() + 1, MOST_SPIN_LOSSES));
            sleepTogether((int) ThreadState.losses());
        } else {
            Raw.pause();
        }
    }

    /** The compiler calls this before an admitted index reads a shared word. */
    @AlwaysInline
    static void beforeLook(long address) {
        if (Raw.isGpu()) {
            ThreadState.watched(address);
        }
    }

    /**
     * The compiler calls this after a compare-and-set. A failure is a loss only if the thread has just seen the word, so not
     * where it merely claims what another has claimed before; and only if no lane wins, since just one of a warp can.
     */
    @AlwaysInline
    static void afterSwap(long address, boolean hasWon) {
        if (Raw.isGpu()) {
            if (Raw.anyLane(hasWon)) {
                ThreadState.losses(0);
            } else if (ThreadState.watched() == address) {
                ThreadState.losses(ThreadState.losses() + 1);
                sleepTogether((int) ThreadState.losses());
            }
            ThreadState.watched(address);
        }
    }

    /** The lanes stay in step, so that their next attempt is one access too. */
    @NeverInline
    private static void sleepTogether(int losses) {
        int naps = afterLoss((int) Raw.cycles(), losses);
        int lanes = Raw.activeLanes();
        Raw.sleep(NAP_NANOS / 4 + Raw.shuffle(lanes, naps, Integer.numberOfTrailingZeros(lanes)) * NAP_NANOS);
    }
}
