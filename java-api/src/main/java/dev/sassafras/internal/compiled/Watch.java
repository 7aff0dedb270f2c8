package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;

/**
 * Tells a stream's kernel to stop once its time is up, or its launch's thread is interrupted. That thread may be stuck
 * in the driver, behind another that waits for this very kernel, so the {@link Watchdog} looks too.
 */
final class Watch {
    private final long signals;
    private final Thread launcher = Thread.currentThread();
    private final Deadline deadline;
    private final long earlierNanos;
    /** When the kernel was last known not to have begun. */
    private long since = System.nanoTime();

    private boolean hasSignalled;

    /** For a kernel that is about to be queued, of a launch whose kernels have run for so long already. */
    Watch(long signals, Deadline deadline, long spentNanos) {
        this.signals = signals;
        this.deadline = deadline;
        this.earlierNanos = spentNanos;
        Raw.putInt(null, signals + Abi.SIGNAL_BEGUN, 0);
        Raw.putInt(null, signals + Abi.SIGNAL_OBEYED, 0);
    }

    /** Returns whether the kernel has been told to stop. */
    synchronized boolean look() {
        if (hasSignalled) {
            return true;
        }
        long now = System.nanoTime();
        if (Raw.getInt(null, signals + Abi.SIGNAL_BEGUN) == 0) {
            since = now;
        }
        hasSignalled = launcher.isInterrupted() || deadline.remainingNanos(earlierNanos + now - since) <= 0;
        if (hasSignalled) {
            Raw.putInt(null, signals + Abi.SIGNAL_STOP, 1);
        }
        return hasSignalled;
    }

    /** Returns for how long the kernel has run, without its wait behind others. Ending twice does no harm. */
    long end() {
        Watchdog.remove(this);
        Raw.putInt(null, signals + Abi.SIGNAL_STOP, 0);
        return System.nanoTime() - since;
    }

    /** Whether a kernel that has ended left work undone. */
    boolean wasObeyed() {
        return Raw.getInt(null, signals + Abi.SIGNAL_OBEYED) != 0;
    }

    /** What the launch's thread throws after a stop. */
    DeviceException failure() {
        return Thread.currentThread().isInterrupted() ? Deadline.interrupted() : deadline.timedOut();
    }
}
