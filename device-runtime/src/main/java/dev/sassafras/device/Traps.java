package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Ends an index that has come to something for which the device has no code, so that the JVM can run it. */
@Unchecked
final class Traps {
    private Traps() {}

    @NeverInline
    static void refusedCall(int site, long path, long message) {
        spring(Abi.FAILURE_UNSUPPORTED, site, path, message, message + 1);
    }

    @NeverInline
    static void unknownType(int site, long path, long object) {
        spring(Abi.FAILURE_UNKNOWN_TYPE, site, path, object, 0);
    }

    @AlwaysInline
    static boolean runsAll() {
        return bitmap() <= Abi.HAND_BACK_ALL;
    }

    @AlwaysInline
    static boolean runs(int x, int y, int width) {
        int index = y * width + x;
        return runsAll() || (Raw.loadIntRelaxed(bitmap(), wordOf(index)) & 1 << index) == 0;
    }

    private static void spring(int kind, int site, long path, long a, long cause) {
        long launch = Raw.launchBlock();
        if (bitmap() == 0) {
            Failures.failOutOfLine(kind, site, path, a);
        }
        if (Raw.compareAndExchange(launch, Abi.LAUNCH_TRAP_KIND, 0, kind) == 0) {
            Raw.store(launch, Abi.LAUNCH_TRAP_SITE, site);
            Raw.store(launch, Abi.LAUNCH_TRAP_PATH, path);
            Raw.store(launch, Abi.LAUNCH_TRAP_A, a);
            Raw.storeForHost(Raw.loadLong(launch, Abi.LAUNCH_SIGNALS), Abi.SIGNAL_ALARM, 1);
        }
        if (!runsAll()) {
            int index = (int) ThreadState.index();
            Raw.getAndOr(bitmap(), wordOf(index), 1 << index);
            Raw.getAndAdd(bitmap(), -(cause + 1) * Long.BYTES, 1);
            // Others may be waiting for its monitors, or for its thread to take more indices.
            if (ThreadState.locksHeld() == 0 && Raw.constantLong(launch, Abi.LAUNCH_COLLECTOR) == 0) {
                Raw.getAndOr(launch, Abi.LAUNCH_RERUN, Abi.RERUN_HAND_BACK);
                Stopping.giveUp();
            }
        }
        Stopping.rerun(Abi.RERUN_HAND_BACK);
    }

    @AlwaysInline
    private static long bitmap() {
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_HAND_BACK);
    }

    @AlwaysInline
    private static long wordOf(int index) {
        return (long) (index / Integer.SIZE) * Integer.BYTES;
    }
}
