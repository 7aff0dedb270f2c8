package org.trifort.rootbeer.runtime;

import java.util.concurrent.CompletableFuture;

/** A run that may still be under way. */
public class GpuFuture {
    /** Gives what the run threw, or null. */
    private final CompletableFuture<Throwable> outcome;

    GpuFuture(CompletableFuture<Throwable> outcome) {
        this.outcome = outcome;
    }

    /** Waits for the run, and throws what it threw. */
    public void take() {
        Throwable thrown = outcome.join();
        if (thrown != null) {
            GpuFuture.<RuntimeException>rethrow(thrown);
        }
    }

    /** A kernel in another JVM language may throw a checked exception. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
