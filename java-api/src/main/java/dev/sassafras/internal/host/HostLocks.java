package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What stands on the host for an object's monitor on a device: its own monitor or, for the synchroniser of a {@code
 * ReentrantLock}, that lock.
 */
public final class HostLocks {
    /** The low bits of an object's first word, while nobody holds its monitor or has waited for it. */
    private static final int LOCK_MASK = 0b11;

    private static final int UNLOCKED = 0b01;
    private static final long STATE = Raw.objectFieldOffset(AbstractQueuedSynchronizer.class, "state");
    private static final long OWNER = Raw.objectFieldOffset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    private static final Class<?> SYNCHRONISER = Raw.getReference(
                    new ReentrantLock(), Raw.objectFieldOffset(ReentrantLock.class, "sync"))
            .getClass()
            .getSuperclass();

    private HostLocks() {}

    public static boolean isLock(Object object) {
        return SYNCHRONISER.isInstance(object);
    }

    public static boolean isFree(Object object) {
        return isLock(object) ? Raw.getInt(object, STATE) == 0 : (Raw.getLong(object, 0) & LOCK_MASK) == UNLOCKED;
    }

    public static boolean isHeldByCurrentThread(Object object) {
        return isLock(object) ? Raw.getReference(object, OWNER) == Thread.currentThread() : Thread.holdsLock(object);
    }

    /** Of monitors. It stops the JVM's threads for a moment. */
    public static boolean isAnyHeldByCurrentThread() {
        long[] current = {Thread.currentThread().getId()};
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(current, true, false)[0];
        return info != null && info.getLockedMonitors().length > 0;
    }

    public static void whileHolding(Object object, Runnable action) {
        if (!isLock(object)) {
            synchronized (object) {
                action.run();
            }
            return;
        }
        AbstractQueuedSynchronizer lock = (AbstractQueuedSynchronizer) object;
        lock.acquire(1);
        try {
            action.run();
        } finally {
            lock.release(1);
        }
    }

    public static boolean isAwaitedBy(Object object, Thread thread) {
        return isLock(object)
                ? ((AbstractQueuedSynchronizer) object).isQueued(thread)
                : thread.getState() == Thread.State.BLOCKED;
    }

    public static DeviceException leftLocked(String where) {
        return new DeviceException(
                "An index ended while it held the ReentrantLock " + where + ". Unlock it in a finally block");
    }
}
