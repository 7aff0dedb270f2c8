package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.jni.Abi;

/** Whether a kernel's threads have ever been in each other's way on a GPU. If not, they need no admission. Thread-safe. */
final class Congestion {
    /** Fewer indices say little about more. */
    private static final int LEAST_TICKETS = 4096;

    private volatile boolean isTried;
    private volatile boolean hasLosses;

    boolean admitsAll() {
        return isTried && !hasLosses;
    }

    void record(Outcome outcome) {
        if (outcome.getInt(Abi.LAUNCH_LOSSES) != 0) {
            hasLosses = true;
        } else if (outcome.getInt(Abi.LAUNCH_TICKETS) >= LEAST_TICKETS) {
            isTried = true;
        }
    }
}
