package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Backoff;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;

/**
 * Where a latch, a semaphore or a {@code StampedLock} would queue and park a thread, it spins. What it waits for may be a
 * thread of the host's, or an index that has not begun, so it is handed back if the state stays the same for long.
 */
@BySpecification
final class Waits {
    private static final String QUEUED = "java/util/concurrent/locks/AbstractQueuedSynchronizer";
    private static final String STAMPED = "java/util/concurrent/locks/StampedLock";
    private static final long PATIENCE_NANOS = 2_000_000_000;

    private static final int EXCLUSIVE = 0;
    private static final int SHARED = 1;
    private static final int WRITE = 2;
    private static final int READ = 3;

    private Waits() {}

    @Replaces(QUEUED + ".acquire(L" + QUEUED + "$Node;IZZZJ)I")
    static int acquire(
            Object self, Object node, int amount, boolean isShared, boolean mayInterrupt, boolean isTimed, long end) {
        return (int)
                (isShared ? spin(SHARED, self, amount, isTimed, end) : spin(EXCLUSIVE, self, amount, isTimed, end));
    }

    @Replaces(STAMPED + ".acquireWrite(ZZJ)J")
    static long acquireWrite(Object self, boolean mayInterrupt, boolean isTimed, long end) {
        return spin(WRITE, self, 0, isTimed, end);
    }

    @Replaces(STAMPED + ".acquireRead(ZZJ)J")
    static long acquireRead(Object self, boolean mayInterrupt, boolean isTimed, long end) {
        return spin(READ, self, 0, isTimed, end);
    }

    /** Zero if the time runs out. */
    @AlwaysInline
    private static long spin(int kind, Object self, int amount, boolean isTimed, long end) {
        long seen = 0;
        for (long since = Raw.nanoTime(); ; Backoff.spin()) {
            long stamp = attempt(kind, self, amount);
            long now = Raw.nanoTime();
            if (stamp != 0 || isTimed && now - end >= 0) {
                return stamp;
            }
            long state = kind < WRITE ? state(self) : stampedState(self);
            if (state != seen) {
                seen = state;
                since = now;
            } else if (now - since > PATIENCE_NANOS) {
                stalled();
            }
        }
    }

    @AlwaysInline
    private static long attempt(int kind, Object self, int amount) {
        return switch (kind) {
            case EXCLUSIVE -> tryAcquire(self, amount) ? 1 : 0;
            case SHARED -> tryAcquireShared(self, amount) >= 0 ? 1 : 0;
            case WRITE -> tryWrite(self);
            default -> tryRead(self);
        };
    }

    @Alias(QUEUED + ".tryAcquire(I)Z")
    private static native boolean tryAcquire(Object self, int amount);

    @Alias(QUEUED + ".tryAcquireShared(I)I")
    private static native int tryAcquireShared(Object self, int amount);

    @Alias(QUEUED + ".state:I")
    private static native int state(Object self);

    @Alias(STAMPED + ".tryAcquireWrite()J")
    private static native long tryWrite(Object self);

    @Alias(STAMPED + ".tryAcquireRead()J")
    private static native long tryRead(Object self);

    @Alias(STAMPED + ".state:J")
    private static native long stampedState(Object self);

    @Refuses(what = "a wait that no running index ends", help = "wait on the host, before or after the launch")
    private static native void stalled();
}
