package dev.sassafras.internal.compiled;

import java.util.concurrent.TimeUnit;

/**
 * Whether a GPU should run only a part of a loop's indices at once, so that their objects and stacks stay in its caches. That makes
 * some kernels several times faster and others half as fast, so whole launches are timed both ways. Thread-safe.
 */
final class Crowding {
    /** A thin launch has one of so many threads that the card holds. */
    private static final int THINNING = 8;

    private static final int LEAST_PIECES = 4;
    private static final long LEAST_BYTES_AN_INDEX = 2048;
    private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final double LEAST_GAIN = 1.1;
    /** The slower way is tried again ever more rarely, since the inputs may have misled. */
    private static final int TRIAL_SPACING = 8;

    /** For each index, or 0 until it is known. */
    private double crowdedNanos;

    private double thinNanos;
    private long launches;
    private long nextTrial = 1;

    /** How many indices of a launch should run at once. */
    synchronized int width(int size, int residentThreads) {
        int thin = residentThreads / THINNING;
        if (crowdedNanos == 0 || size / LEAST_PIECES < thin) {
            return size;
        }
        boolean isTrial = ++launches == nextTrial;
        nextTrial *= isTrial ? TRIAL_SPACING : 1;
        boolean thinWins = thinNanos != 0 && thinNanos * LEAST_GAIN < crowdedNanos;
        return thinWins != isTrial ? thin : size;
    }

    synchronized void record(int size, int width, int residentThreads, long nanos, long bytesUsed) {
        if (width < size) {
            thinNanos = (double) nanos / size;
        } else if (size / LEAST_PIECES >= residentThreads / THINNING) {
            boolean mayGain = nanos >= LEAST_NANOS && bytesUsed / size >= LEAST_BYTES_AN_INDEX;
            crowdedNanos = mayGain ? (double) nanos / size : 0;
        }
    }
}
