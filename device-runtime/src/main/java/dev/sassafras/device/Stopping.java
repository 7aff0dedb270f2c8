package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Ends a thread whose work no longer matters: after a timeout, or when a lower index has failed. */
@Unchecked
public final class Stopping {
    static final int POLL_INTERVAL = 1024;

    /** A tick of the clock is about a millisecond. */
    private static final int TICK_SHIFT = 20;

    private Stopping() {}

    static void beforeIndex(int x, int y, int width) {
        // The processor's scheduler looks at the signals between indices.
        if (Raw.isGpu() && Raw.threadIdxX() == 0) {
            heedSignals();
        }
        // A block's threads begin together, since they may yet exchange their indices.
        int index = y * width + x - (Raw.blockFeatures() != 0 ? Blocks.place() : 0);
        if (!isBelow(index, Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP))) {
            giveUp();
        }
    }

    @AlwaysInline
    public static void poll(int weight) {
        int count = (int) ThreadState.pollCount() + weight;
        if (count >= POLL_INTERVAL) {
            count = 0;
            heedSignals();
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
        ThreadState.pollCount(count);
    }

    /**
     * Passes a stop from the host on to all threads. Its memory lies across the bus, so only the first thread to come
     * here in each tick looks, and none does in a launch that is over within one.
     */
    @AlwaysInline
    private static void heedSignals() {
        long launch = Raw.launchBlock();
        int tick = (int) (Raw.nanoTime() >>> TICK_SHIFT);
        int last = Raw.loadIntRelaxed(launch, Abi.LAUNCH_SIGNALS_TICK);
        if (tick != last) {
            Raw.storeRelaxed(launch, Abi.LAUNCH_SIGNALS_TICK, tick);
            if (last != 0) {
                long signals = Raw.loadLong(launch, Abi.LAUNCH_SIGNALS);
                Raw.storeForHost(signals, Abi.SIGNAL_BEGUN, 1);
                if (Raw.loadFromHost(signals, Abi.SIGNAL_STOP) != 0) {
                    Raw.storeForHost(signals, Abi.SIGNAL_OBEYED, 1);
                    Raw.storeRelaxed(launch, Abi.LAUNCH_STOP, 0);
                }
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
