package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.link.UnfitKernel;

/**
 * How one attempt at a launch has ended. After a {@link Shortage} it runs again from what was staged. After a {@link
 * Conflict}, an {@link UninitializedClass} or an {@link Unfit} kernel it starts again from the host's objects.
 */
sealed interface Verdict
        permits Verdict.Done,
                Verdict.Failed,
                Verdict.Shortage,
                Verdict.Unfit,
                Verdict.Trapped,
                Verdict.Indivisible,
                Verdict.Regather,
                Conflict,
                UninitializedClass {
    Verdict DONE = new Done();

    /** Its items cannot travel as it took them to. It starts again from the host's objects too. */
    record Regather() implements Verdict {}

    /** The launch has taken effect, or is queued and certain to. */
    record Done() implements Verdict {}

    /** With what the JVM would have thrown, and the lowest index that failed. */
    record Failed(Throwable thrown, int index) implements Verdict {}

    /**
     * Some indices need the JVM.
     *
     * @param findings null unless the attempt has noted which
     */
    record Trapped(DeviceException cause, TrapNotes.Findings findings) implements Verdict {}

    /**
     * The JVM must run it all.
     *
     * @param cause null for the one that an earlier attempt met
     */
    record Indivisible(DeviceException cause) implements Verdict {}

    /** The kernel must be compiled anew. */
    record Unfit(UnfitKernel refusal) implements Verdict {}

    /** What the kernel had too little of. */
    enum Shortage implements Verdict {
        /** A shared array's length, or blocks that run at once. */
        GRID(Abi.RERUN_SHARED | Abi.RERUN_GRID | Abi.RERUN_MIXED_BARRIERS),
        STACK(Abi.RERUN_STACK),
        HEAP_FRAMES(Abi.RERUN_HEAP_FRAMES),
        HEAP(Abi.RERUN_HEAP),
        TASKS(Abi.RERUN_TASKS),
        /** A place in the heap for an object that the host must read. Only the host can tell. */
        VISIBLE_OBJECT(0);

        private final int reasons;

        Shortage(int reasons) {
            this.reasons = reasons;
        }

        /** The first among these {@code RERUN_} bits. The next attempt meets any other again. */
        static Shortage among(int reasons) {
            int first = 0;
            while ((values()[first].reasons & reasons) == 0) {
                first++;
            }
            return values()[first];
        }
    }
}
