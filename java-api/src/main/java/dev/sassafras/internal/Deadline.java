package dev.sassafras.internal;

import dev.sassafras.DeviceException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;

/** Decides when a launch must be stopped. Only the time for which its kernel runs counts against the timeout. */
public final class Deadline {
    private final Duration timeout;
    private final long limitNanos;
    /** Null, or says from the time spent whether nobody wants the launch any more. */
    private final LongPredicate isUnwanted;

    /** With a null timeout, only an interrupt stops the launch. */
    public Deadline(Duration timeout) {
        this(timeout, timeout == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(timeout), null);
    }

    private Deadline(Duration timeout, long limitNanos, LongPredicate isUnwanted) {
        this.isUnwanted = isUnwanted;
        this.timeout = timeout;
        this.limitNanos = limitNanos;
    }

    /** How much longer a kernel may run that has run for so long. */
    public long remainingNanos(long spentNanos) {
        return isUnwanted != null && isUnwanted.test(spentNanos) ? 0 : limitNanos - spentNanos;
    }

    /** Also ends the launch once the test holds. Whoever gives it must not pass on what the launch then throws. */
    public Deadline orOnce(LongPredicate isUnwanted) {
        return new Deadline(timeout, limitNanos, isUnwanted);
    }

    public boolean mayBeUnwanted() {
        return isUnwanted != null;
    }

    /** Whether only an interrupt can stop the launch. */
    public boolean isUnlimited() {
        return timeout == null && isUnwanted == null;
    }

    /** Throws if a kernel that has run for so long must not go on. */
    public void check(long spentNanos) {
        checkInterrupt();
        if (remainingNanos(spentNanos) <= 0) {
            throw timedOut();
        }
    }

    /** The same deadline for what remains of a launch whose kernel has run for so long. */
    public Deadline after(long spentNanos) {
        check(spentNanos);
        return new Deadline(timeout, remainingNanos(spentNanos), isUnwanted);
    }

    public DeviceException timedOut() {
        String message = "The launch was stopped"
                + (timeout == null ? "" : " after its timeout of " + timeout.toMillis() + " ms");
        return new DeviceException(message, new TimeoutException(message));
    }

    public static DeviceException interrupted() {
        return new DeviceException(
                "The launch was stopped because its thread was interrupted", new InterruptedException());
    }

    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
    }
}
