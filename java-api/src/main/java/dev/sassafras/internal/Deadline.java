package dev.sassafras.internal;

import dev.sassafras.DeviceException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Decides when a launch must be stopped. Only the time for which its kernel runs counts against the timeout. */
public final class Deadline {
    private final Duration timeout;
    private final long limitNanos;

    /** With a null timeout, only an interrupt stops the launch. */
    public Deadline(Duration timeout) {
        this(timeout, timeout == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(timeout));
    }

    private Deadline(Duration timeout, long limitNanos) {
        this.timeout = timeout;
        this.limitNanos = limitNanos;
    }

    /** How much longer a kernel may run that has run for so long. */
    public long remainingNanos(long spentNanos) {
        return limitNanos - spentNanos;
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
        return new Deadline(timeout, remainingNanos(spentNanos));
    }

    public DeviceException timedOut() {
        String message = "The launch was stopped after its timeout of " + timeout.toMillis() + " ms";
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
