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
        return notes() <= Abi.HAND_BACK_ALL;
    }

    @AlwaysInline
    static boolean runs(int x, int y, int width) {
        if (runsAll()) {
            return true;
        }
        int part = y * width + x >>> Raw.loadInt(notes(), Abi.HAND_BACK_THREADS_SHIFT);
        return (Raw.loadIntRelaxed(notes(), wordOf(part)) & 1 << part) == 0;
    }

    /** The compiler calls this before a trap to which no way leads through a store that another could see. */
    @NeverInline
    static void leaveNoTrace() {
        if (!runsAll()) {
            Raw.getAndAdd(notes(), Abi.HAND_BACK_TRACELESS, 1);
        }
    }

    private static void spring(int kind, int site, long path, long a, long cause) {
        long launch = Raw.launchBlock();
        if (notes() == 0) {
            Failures.failOutOfLine(kind, site, path, a);
        }
        if (Raw.compareAndExchange(launch, Abi.LAUNCH_TRAP_KIND, 0, kind) == 0) {
            Raw.store(launch, Abi.LAUNCH_TRAP_SITE, site);
            Raw.store(launch, Abi.LAUNCH_TRAP_PATH, path);
            Raw.store(launch, Abi.LAUNCH_TRAP_A, a);
            Raw.storeForHost(Raw.loadLong(launch, Abi.LAUNCH_SIGNALS), Abi.SIGNAL_ALARM, 1);
        }
        if (!runsAll()) {
            int part = (int) ThreadState.index() >>> (int) PassDrivers.word(Abi.PASS_TERMS_SHIFT);
            if ((Raw.getAndOr(notes(), wordOf(part), 1 << part) & 1 << part) == 0) {
                Raw.getAndAdd(notes(), -(cause + 1) * Long.BYTES, 1);
            }
            // Others may be waiting for its monitors, or for its thread to take more indices.
            if (ThreadState.locksHeld() == 0 && Raw.constantLong(launch, Abi.LAUNCH_COLLECTOR) == 0) {
                Stopping.giveUp();
            }
        }
        Stopping.rerun(Abi.RERUN_HAND_BACK);
    }

    @AlwaysInline
    private static long notes() {
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_HAND_BACK);
    }

    @AlwaysInline
    private static long wordOf(int part) {
        return Abi.HAND_BACK_BITMAP + (long) (part / Integer.SIZE) * Integer.BYTES;
    }
}
