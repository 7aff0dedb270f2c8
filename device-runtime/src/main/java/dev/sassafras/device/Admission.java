package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Limits how many of a GPU's indices use locks and lock-free structures at once. Those are written for dozens of threads:
 * with 200,000, the waiters starve the one that would grow the table.
 *
 * <p>An index takes a ticket before it first synchronises, and goes on once that is within a <i>window</i> of the indices
 * that have ended. As in TCP's slow start, each that ends widens the window, but less the more threads have lost to others.
 * Waiting widens it too, so indices that wait for each other all get in.
 */
@Unchecked
final class Admission {
    /** An index that ends widens the window by about this part of one while all lose, and by {@link #MOST_GAIN} while none does. */
    private static final int LEAST_GAIN_PART = 8;

    private static final int MOST_GAIN = 4;

    /** A waiter's window doubles in this time while no thread loses, and in the next whatever happens. */
    private static final float QUIET_DOUBLING_NANOS = 100_000;

    private static final float DOUBLING_NANOS = 1_500_000;

    /** A waiter sleeps so long for each window that is before it. */
    private static final int SLEEP_NANOS_A_WINDOW = 2000;

    private static final int MOST_WINDOWS_SLEPT = 32;

    /** A sleep takes at most twice its time and this, unless another process has had the GPU meanwhile. */
    private static final int WAKING_NANOS = 20_000;

    /** Stands for an address where an index is admitted and has looked at none. */
    private static final long NOWHERE = 1;

    private Admission() {}

    /** The compiler calls this before an index reads a shared word, updates one, or takes a lock. */
    @AlwaysInline
    static void require() {
        if (Raw.isGpu() && ThreadState.watched() == 0) {
            ThreadState.watched(NOWHERE);
            if (!isOpen()) {
                await(ThreadState.locksHeld() != 0);
            }
        }
    }

    /** And this at its end. */
    @AlwaysInline
    static void dismiss() {
        if (Raw.isGpu() && ThreadState.watched() != 0) {
            ThreadState.watched(0);
            ThreadState.losses(0);
            if (!isOpen()) {
                countLanes(Abi.LAUNCH_DISMISSED);
            }
        }
    }

    /** For the lanes that have found another thread in their way. */
    @AlwaysInline
    static void countLoss() {
        countLanes(Abi.LAUNCH_LOSSES);
    }

    @AlwaysInline
    private static void countLanes(int word) {
        int lanes = Raw.activeLanes();
        if (Raw.lane() == Integer.numberOfTrailingZeros(lanes)) {
            Raw.getAndAddInt(Raw.launchBlock(), word, Integer.bitCount(lanes));
        }
    }

    @AlwaysInline
    private static boolean isOpen() {
        return Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_ADMITS_ALL) != 0;
    }

    /** The lanes that come together go in together, and at once if any holds a lock. */
    @NeverInline
    private static void await(boolean holdsLock) {
        int lanes = Raw.activeLanes();
        boolean isUrgent = holdsLock | Raw.matchLanes(lanes, holdsLock ? 1 : 0) != lanes;
        if (Raw.lane() == Integer.numberOfTrailingZeros(lanes)) {
            int ticket = Raw.getAndAddInt(Raw.launchBlock(), Abi.LAUNCH_TICKETS, Integer.bitCount(lanes));
            if (!isUrgent) {
                awaitTurn(ticket);
            }
        }
        Raw.meetLanes(lanes);
    }

    /** This ends soon whatever the others do, so it need not look for a stop. */
    @AlwaysInline
    private static void awaitTurn(int ticket) {
        int waited = 0;
        int quiet = 0;
        int knownLosses = 0;
        while (true) {
            long both = Raw.loadLongRelaxed(Raw.launchBlock(), Abi.LAUNCH_DISMISSED);
            int losses = (int) (both >>> Integer.SIZE);
            quiet = losses == knownLosses ? quiet : 0;
            knownLosses = losses;
            float ahead = ticket - (int) both;
            float window = Math.max(
                    window(both & 0xffffffffL, both >>> Integer.SIZE)
                            * Raw.approximateExp2(quiet / QUIET_DOUBLING_NANOS),
                    Abi.WARP_SIZE * Raw.approximateExp2(waited / DOUBLING_NANOS));
            if (ahead < window) {
                return;
            }
            int slept = sleep(Backoff.NAP_NANOS
                    + (int) (Math.min(ahead / window - 1, MOST_WINDOWS_SLEPT) * SLEEP_NANOS_A_WINDOW));
            waited += slept;
            quiet += slept;
        }
    }

    @AlwaysInline
    private static float window(float ended, float losses) {
        return Abi.WARP_SIZE + ended * ended / (1 + ended / MOST_GAIN + Math.min(losses, ended) * LEAST_GAIN_PART);
    }

    /** Returns for how long the launch has run meanwhile. A coarse clock may not have moved. */
    @AlwaysInline
    private static int sleep(int nanos) {
        long start = Raw.nanoTime();
        Raw.sleep(nanos);
        return Math.max(Backoff.NAP_NANOS, (int) Math.min(Raw.nanoTime() - start, 2 * nanos + WAKING_NANOS));
    }
}
