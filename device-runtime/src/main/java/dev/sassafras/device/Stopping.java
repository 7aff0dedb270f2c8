package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Ends a thread whose work no longer matters: after a timeout, or when a lower index has failed. */
@Unchecked
public final class Stopping {
    private static final int POLL_INTERVAL = Abi.POLL_INTERVAL;

    /** A tick of the clock is about 4 ms. */
    private static final int TICK_SHIFT = 22;
    /** On a GPU a look breaks a warp up, so one that counts looks only after so many intervals. */
    private static final int GPU_INTERVALS = 4;
    /** On a GPU, one look between strips in so many reads the time, which is slow. */
    private static final int STRIPS_A_READING = 8;
    /** About a millisecond of a GPU's cycles. */
    private static final int CYCLES_A_ROUND = 1 << 21;
    /** About the time of one glance. */
    private static final int CYCLES_A_WEIGHT = 1 << 10;
    /** A glance always leads to a look in the first 2 ms of each 2 s. */
    private static final int YIELDING_SHIFT = 22;
    /** Of the blocks that begin, one in so many looks at the signals. */
    private static final int LOOKING_BLOCKS = 16;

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

    /** Between a loop's strips, the look is in line, since a call would cost a small kernel registers. */
    @AlwaysInline
    public static void poll(int weight) {
        if (weight >= POLL_INTERVAL) {
            int count = (int) ThreadState.pollCount() + 1;
            ThreadState.pollCount(count);
            look(!Raw.isGpu() || count % STRIPS_A_READING == 0);
        } else if (isDue(weight, Raw.isGpu() ? GPU_INTERVALS * POLL_INTERVAL : POLL_INTERVAL)) {
            lookOutOfLine();
        }
    }

    /**
     * For a kernel that keeps its thread variables in memory, where a GPU would pay dearly for each store of the count.
     * It glances during a share of the time that follows the weight.
     */
    @AlwaysInline
    static void pollByClock(int weight) {
        if (!Raw.isGpu()) {
            if (weight >= POLL_INTERVAL || isDue(weight, POLL_INTERVAL)) {
                lookOutOfLine();
            }
        } else if (weight >= POLL_INTERVAL || ((int) Raw.cycles() & CYCLES_A_ROUND - 1) < weight * CYCLES_A_WEIGHT) {
            glance();
        }
    }

    /** The compiler counts an allocation as one instruction, whatever its size. */
    @AlwaysInline
    public static void beforeZeroing(long bytes) {
        if (bytes >= LEAST_COUNTED_BYTES
                && isDue((int) Math.min(bytes / BYTES_A_WEIGHT, POLL_INTERVAL), POLL_INTERVAL)) {
            lookOutOfLine();
        }
    }

    @AlwaysInline
    private static boolean isDue(int weight, int interval) {
        int count = (int) ThreadState.pollCount() + weight;
        ThreadState.pollCount(count < interval ? count : 0);
        return count >= interval;
    }

    /**
     * Finds out with plain loads whether a look may be needed, so that the thread does not yield. Every few seconds it
     * looks anyway, in case a lane that waits for this one is yet to fail, and so to end it.
     */
    @NeverInline
    private static void glance() {
        Raw.fence();
        if (Raw.loadInt(Raw.launchBlock(), Abi.LAUNCH_STOP) != -1
                || Raw.loadInt(Raw.launchBlock(), Abi.LAUNCH_SIGNALS_TICK) != (int) (Raw.nanoTime() >>> TICK_SHIFT)
                || (int) Raw.cycles() >>> YIELDING_SHIFT == 0) {
            lookOutOfLine();
        }
    }

    /**
     * NVIDIA's assembler has a thread yield in each call of a function that reads atomically, and on each trip of such a
     * loop. The lanes that are waiting for it then go on alone, and the warp falls apart. So loops call this, seldom.
     */
    @NeverInline
    static void lookOutOfLine() {
        look(true);
    }

    @AlwaysInline
    private static void look(boolean heedsSignals) {
        // LLVM passes variables that are read first as values, so callers can keep theirs in registers.
        int index = (int) ThreadState.index();
        boolean holdsLocks = ThreadState.locksHeld() != 0;
        if (heedsSignals) {
            heedSignals();
        }
        int stop = Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP);
        // A lower index, which might yet fail and win, may need the monitors that this thread holds.
        if (!isBelow(Blocks.lowestDependent(index), stop) && (stop == 0 || !holdsLocks)) {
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
