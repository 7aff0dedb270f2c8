package dev.sassafras.internal.jni;

import java.util.function.BooleanSupplier;

/** Makes several reads and stores one step against all other Java threads, virtual ones too. */
public final class OtherThreads {
    /** Each class loader has a copy of this class, and only one may suspend at a time. They all share a literal. */
    private static final Object TURN = "dev.sassafras.internal.jni.OtherThreads.TURN";

    private OtherThreads() {}

    /**
     * Suspends the other threads, runs the step, and resumes them, also if it throws. A thread that starts meanwhile
     * waits, and one that was suspended before stays so.
     *
     * <p>A suspended thread may hold any lock, may be loading or initialising a class, and may keep the collector from
     * running. So the step must not lock or allocate, and its code must have run before, which links it.
     *
     * @return what the step returns
     * @throws dev.sassafras.DeviceException before the step runs, if an agent such as JDWP's holds the sole right to
     *     suspend threads
     */
    public static boolean whileSuspended(BooleanSupplier step) {
        NativeLibrary.load();
        synchronized (TURN) {
            return runAlone(step);
        }
    }

    private static native boolean runAlone(BooleanSupplier step);
}
