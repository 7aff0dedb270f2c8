package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Ends a thread whose work no longer matters: after a timeout, or when a lower index has failed. */
@Unchecked
public final class Stopping {
    static final int POLL_INTERVAL = Abi.POLL_INTERVAL;

    /** A tick of the clock is about 4 ms. */
    private static final int TICK_SHIFT = 22;
    /** Of the blocks that begin, one in so many looks at the signals. */
    private static final int LOOKING_BLOCKS = 16;

    /** The low bits of a thread's count number its looks. On a GPU one in so many reads the clock, which is slow. */
    private static final int LOOKS = 8;

    /** Zeroing so many bytes is about the work of one unit of weight. */
    private static final int BYTES_A_WEIGHT = 128;

    private static final int LEAST_COUNTED_BYTES = 4096;

    private Stopping() {}

    static void beforeIndex(int x, int y, int width) {
        // The processor's scheduler looks at the signals between indices.
        if (Raw.isGpu() && (Raw.threadIdxX() | Raw.threadIdxY() | Raw.blockIdxX() & LOOKING_BLOCKS - 1) == 0) {
            heedSignals();
        }
        // A block's threads begin together, since they may yet exchange their indices.
        int index = y * width + x - (Raw.blockFeatures() != 0 ? Blocks.place() : 0);
        if (!isBelow(index, Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP))) {
            giveUp();
        }
    }

    /** Where a schedule for a block asks, with the lowest index that needs the thread. */
    @AlwaysInline
    static void beforeBlock(int index, boolean looksAtSignals) {
        if (looksAtSignals) {
            heedSignals();
        }
        if (!isBelow(index, Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP))) {
            giveUp();
        }
    }

    @AlwaysInline
    public static void poll(int weight) {
        if (isDue(weight)) {
            look(false);
        }
    }

    /** For a large kernel, which has hundreds of polls and keeps its thread variables in memory anyway. */
    @AlwaysInline
    static void pollCompactly(int weight) {
        if (isDue(weight)) {
            lookOutOfLine();
        }
    }

    /** The compiler counts an allocation as one instruction, whatever its size. */
    @AlwaysInline
    public static void beforeZeroing(long bytes) {
        if (bytes >= LEAST_COUNTED_BYTES && isDue((int) Math.min(bytes / BYTES_A_WEIGHT, POLL_INTERVAL))) {
            look(true);
        }
    }

    @AlwaysInline
    private static boolean isDue(int weight) {
        int count = (int) ThreadState.pollCount() + weight * LOOKS;
        if (weight >= POLL_INTERVAL || count >= POLL_INTERVAL * LOOKS) {
            ThreadState.pollCount(count + 1 & LOOKS - 1);
            return true;
        }
        ThreadState.pollCount(count);
        return false;
    }

    @NeverInline
    private static void lookOutOfLine() {
        look(false);
    }

    @AlwaysInline
    private static void look(boolean isRare) {
        if (isRare || !Raw.isGpu() || ThreadState.pollCount() == 0) {
            heedSignals();
        }
        int stop = Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP);
        // A lower index, which might yet fail and win, may need the monitors that this thread holds.
        int index = Blocks.lowestDependent((int) ThreadState.index());
        if (!isBelow(index, stop) && (stop == 0 || ThreadState.locksHeld() == 0)) {
            giveUp();
        }
        // On the processor a block's threads take turns, and this loop may be waiting for one of them.
        if (Raw.blockFeatures() != 0 && !Raw.isGpu()) {
            Raw.pause();
        }
    }

    /**
     * Passes a stop from the host on to all threads. Its memory lies across the bus, which many threads at once
     * would jam. So just one looks in each tick, and none in a launch that is over within one.
     */
    @AlwaysInline
    private static void heedSignals() {
        long launch = Raw.launchBlock();
        int tick = (int) (Raw.nanoTime() >>> TICK_SHIFT);
        int last = Raw.loadIntRelaxed(launch, Abi.LAUNCH_SIGNALS_TICK);
        // A thread that was held up after reading the clock must not turn the tick back.
        if (tick != last
                && tick != last - 1
                && Raw.compareAndExchange(launch, Abi.LAUNCH_SIGNALS_TICK, last, tick) == last
                && last != 0) {
            long signals = Raw.loadLong(launch, Abi.LAUNCH_SIGNALS);
            Raw.storeForHost(signals, Abi.SIGNAL_BEGUN, 1);
            if (Raw.loadFromHost(signals, Abi.SIGNAL_STOP) != 0) {
                Raw.storeForHost(signals, Abi.SIGNAL_OBEYED, 1);
                Raw.storeRelaxed(launch, Abi.LAUNCH_STOP, 0);
            }
        }
    }

    /** Abandons the launch, for the host to run it again with more of what ran out. */
    public static void rerun(int reason) {
        Raw.getAndOr(Raw.launchBlock(), Abi.LAUNCH_RERUN, reason);
        Raw.storeRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP, 0);
        giveUp();
    }

    @AlwaysInline
    static void giveUp() {
        if (Raw.blockFeatures() != 0) {
            Blocks.stop();
        }
        Raw.exit();
    }

    @AlwaysInline
    static boolean isBelow(int index, int unsignedStop) {
        return index + Integer.MIN_VALUE < unsignedStop + Integer.MIN_VALUE;
    }
}
