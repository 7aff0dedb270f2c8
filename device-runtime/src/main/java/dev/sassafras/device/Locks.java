package dev.sassafras.device;

import java.util.concurrent.TimeUnit;

/**
 * A {@code ReentrantLock} is the monitor of its private synchroniser. Where the host would hold that monitor for a
 * launch, it holds the lock.
 */
@BySpecification
final class Locks {
    private Locks() {}

    @Replaces({
        "java/util/concurrent/locks/ReentrantLock.lock()V",
        "java/util/concurrent/locks/ReentrantLock.lockInterruptibly()V"
    })
    static void lock(Object self) {
        Monitors.enter(synchroniser(self));
    }

    @Replaces("java/util/concurrent/locks/ReentrantLock.tryLock()Z")
    static boolean tryLock(Object self) {
        return Monitors.tryEnter(synchroniser(self));
    }

    @Replaces("java/util/concurrent/locks/ReentrantLock.tryLock(JLjava/util/concurrent/TimeUnit;)Z")
    static boolean tryLock(Object self, long timeout, TimeUnit unit) {
        long nanos = unit.toNanos(timeout);
        for (long start = Raw.nanoTime(); !tryLock(self); Backoff.spin()) {
            if (Raw.nanoTime() - start >= nanos) {
                return false;
            }
        }
        return true;
    }

    @Replaces("java/util/concurrent/locks/ReentrantLock.unlock()V")
    static void unlock(Object self) {
        if (!isHeld(self)) {
            throw new IllegalMonitorStateException();
        }
        Monitors.exit(synchroniser(self));
    }

    @Replaces("java/util/concurrent/locks/ReentrantLock.isHeldByCurrentThread()Z")
    static boolean isHeld(Object self) {
        return holdCount(self) != 0;
    }

    /** A condition asks this before it signals. */
    @Replaces({
        "java/util/concurrent/locks/ReentrantLock$Sync.isHeldExclusively()Z",
        "java/util/concurrent/locks/ReentrantReadWriteLock$Sync.isHeldExclusively()Z"
    })
    static boolean isOwned(Object synchroniser) {
        return Monitors.entries(synchroniser) != 0;
    }

    @Replaces("java/util/concurrent/locks/ReentrantLock.getHoldCount()I")
    static int holdCount(Object self) {
        return Monitors.entries(synchroniser(self));
    }

    @Alias("java/util/concurrent/locks/ReentrantLock.sync:Ljava/util/concurrent/locks/ReentrantLock$Sync;")
    private static native Object synchroniser(Object lock);
}
