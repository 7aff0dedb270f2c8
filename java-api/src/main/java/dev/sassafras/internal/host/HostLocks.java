package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.WeakIdentityMap;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * What stands on the host for an object's monitor on a device: its own monitor or, for the synchroniser of a {@code
 * ReentrantLock} or a {@code ReentrantReadWriteLock}, that lock.
 */
public final class HostLocks {
    /** The low bits of an object's first word, while nobody holds its monitor or has waited for it. */
    private static final int LOCK_MASK = 0b11;

    private static final int UNLOCKED = 0b01;
    private static final long STATE = Raw.objectFieldOffset(AbstractQueuedSynchronizer.class, "state");
    private static final long LONG_STATE = Raw.objectFieldOffset(AbstractQueuedLongSynchronizer.class, "state");
    private static final long OWNER = Raw.objectFieldOffset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    private static final WeakIdentityMap<Object, Reading> READINGS = new WeakIdentityMap<>();

    /** The read lock of a synchroniser, which the launch keeps alive. */
    private record Reading(WeakReference<Object> synchroniser) {
        static final MethodHandle HOLDS = Internals.method(
                "getReadHoldCount",
                Raw.getReference(
                                new ReentrantReadWriteLock(),
                                Raw.objectFieldOffset(ReentrantReadWriteLock.class, "sync"))
                        .getClass()
                        .getSuperclass());

        boolean isHeldByCurrentThread() {
            try {
                return (int) HOLDS.invoke(synchroniser.get()) > 0;
            } catch (Throwable e) {
                throw Throwables.rethrow(e);
            }
        }
    }

    private HostLocks() {}

    /** What stands for the read lock of a synchroniser. It is always the same object. */
    public static Object forReading(Object synchroniser) {
        return READINGS.get(synchroniser, key -> new Reading(new WeakReference<>(key)));
    }

    /** Whether a device may note in its header who holds a lock. */
    public static boolean isPartOfLock(Object object) {
        Class<?> nest = object.getClass().getNestHost();
        return nest != object.getClass() && (nest == ReentrantLock.class || nest == ReentrantReadWriteLock.class);
    }

    public static boolean standsForLock(Object object) {
        return synchroniser(object) != null;
    }

    public static boolean isFree(Object object) {
        Object lock = synchroniser(object);
        if (lock == null) {
            return (Raw.getLong(object, 0) & LOCK_MASK) == UNLOCKED;
        } else if (object instanceof Reading) {
            return Raw.getReference(lock, OWNER) == null;
        }
        return (lock instanceof AbstractQueuedSynchronizer ? Raw.getInt(lock, STATE) : Raw.getLong(lock, LONG_STATE))
                == 0;
    }

    public static boolean isHeldByCurrentThread(Object object) {
        Object lock = synchroniser(object);
        return lock == null
                ? Thread.holdsLock(object)
                : Raw.getReference(lock, OWNER) == Thread.currentThread()
                        || object instanceof Reading reading && reading.isHeldByCurrentThread();
    }

    /** Of the current thread. It stops the JVM's threads for a moment. */
    public static boolean holdsAnyMonitor() {
        long[] current = {Thread.currentThread().getId()};
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(current, true, false)[0];
        return info != null && info.getLockedMonitors().length > 0;
    }

    public static void whileHolding(Object object, Runnable action) {
        Object lock = synchroniser(object);
        boolean reads = object instanceof Reading;
        if (lock instanceof AbstractQueuedSynchronizer queued) {
            between(
                    reads ? () -> queued.acquireShared(1) : () -> queued.acquire(1),
                    action,
                    reads ? () -> queued.releaseShared(1) : () -> queued.release(1));
        } else if (lock instanceof AbstractQueuedLongSynchronizer queued) {
            between(
                    reads ? () -> queued.acquireShared(1) : () -> queued.acquire(1),
                    action,
                    reads ? () -> queued.releaseShared(1) : () -> queued.release(1));
        } else {
            synchronized (object) {
                action.run();
            }
        }
    }

    public static boolean isAwaitedBy(Object object, Thread thread) {
        Object lock = synchroniser(object);
        if (lock instanceof AbstractQueuedSynchronizer queued) {
            return queued.isQueued(thread);
        }
        return lock instanceof AbstractQueuedLongSynchronizer queued
                ? queued.isQueued(thread)
                : thread.getState() == Thread.State.BLOCKED;
    }

    public static DeviceException leftLocked(String where) {
        return new DeviceException("An index ended while it held the lock " + where + ". Unlock it in a finally block");
    }

    /** Null for an ordinary object. That of a read-write lock has a long for its state from JDK 25 on. */
    private static Object synchroniser(Object object) {
        if (object instanceof Reading reading) {
            return reading.synchroniser.get();
        }
        return object instanceof AbstractOwnableSynchronizer && isPartOfLock(object) ? object : null;
    }

    private static void between(Runnable acquire, Runnable action, Runnable release) {
        acquire.run();
        try {
            action.run();
        } finally {
            release.run();
        }
    }
}
