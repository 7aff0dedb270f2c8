package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Transaction;
import dev.sassafras.internal.stage.StagedGraph;
import java.util.concurrent.TimeUnit;

/**
 * Finds out early that a long kernel works on a copy that can no longer be stored. That copy may even have been taken in
 * the middle of another thread's update, for whose end the kernel would wait for ever.
 */
final class StalenessCheck {
    private static final long LEAST_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    /** It takes at most this part of the launch's thread's time. */
    private static final int PERIOD_IN_CHECKS = 10;

    private final StagedGraph staged;
    private final boolean checksGuarded;
    private Transaction reads;
    private long due = System.nanoTime() + LEAST_PERIOD_NANOS;

    StalenessCheck(StagedGraph staged, boolean checksGuarded) {
        this.staged = staged;
        this.checksGuarded = checksGuarded;
    }

    /** Returns null while all is well, or no check is due. */
    Transaction findInvalid() {
        long start = System.nanoTime();
        if (start - due < 0) {
            return null;
        }
        reads = reads != null ? reads : Transaction.ofReads(staged, checksGuarded);
        boolean isValid = reads.isValid();
        due = start + Math.max(LEAST_PERIOD_NANOS, PERIOD_IN_CHECKS * (System.nanoTime() - start));
        return isValid ? null : reads;
    }
}
