package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Reports an index's failure to the host, unless a lower index has failed too, and ends the thread. */
@Unchecked
public final class Failures {
    private Failures() {}

    static void fail(int kind, int site, long path, long a, long b) {
        long launch = Raw.launchBlock();
        // LLVM passes variables that are read first as values, so callers can keep theirs in registers.
        int index = (int) ThreadState.index();
        boolean holdsLocks = ThreadState.locksHeld() != 0;
        if (Stopping.isBelow(index, Raw.getAndUnsignedMin(launch, Abi.LAUNCH_STOP, index))) {
            while (Raw.compareAndExchange(launch, Abi.LAUNCH_FAILURE_LOCK, 0, 1) != 0) {
                Raw.pause();
            }
            Raw.fence();
            if (Raw.loadInt(launch, Abi.LAUNCH_FAILURE_KIND) == 0
                    || index < Raw.loadInt(launch, Abi.LAUNCH_FAILURE_INDEX)) {
                Raw.store(launch, Abi.LAUNCH_FAILURE_KIND, kind);
                Raw.store(launch, Abi.LAUNCH_FAILURE_INDEX, index);
                Raw.store(launch, Abi.LAUNCH_FAILURE_SITE, site);
                Raw.store(launch, Abi.LAUNCH_FAILURE_PATH, path);
                Raw.store(launch, Abi.LAUNCH_FAILURE_A, a);
                Raw.store(launch, Abi.LAUNCH_FAILURE_B, b);
                Raw.storeForHost(Raw.loadLong(launch, Abi.LAUNCH_SIGNALS), Abi.SIGNAL_ALARM, 1);
            }
            Raw.fence();
            Raw.storeRelaxed(launch, Abi.LAUNCH_FAILURE_LOCK, 0);
        }
        // Only what no handler can catch gets here with a monitor held, and a lower index may be waiting for that.
        if (holdsLocks) {
            Raw.storeRelaxed(launch, Abi.LAUNCH_STOP, 0);
        }
        Stopping.giveUp();
    }

    @NeverInline
    public static void failOutOfLine(int kind, int site, long path, long a) {
        fail(kind, site, path, a, 0);
    }
}
