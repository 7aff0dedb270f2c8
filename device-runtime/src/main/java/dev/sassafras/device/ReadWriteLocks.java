package dev.sassafras.device;

import dev.sassafras.device.jdk.ThreadLocals;
import dev.sassafras.internal.jni.Abi;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * A {@code ReentrantReadWriteLock} is one word: the number of threads that read or wait to, and a bit for a writer, who
 * also holds the synchroniser's monitor. A reader needs only one addition, where compare-and-sets would fail each other.
 *
 * <p>The word lies in the header of the lock's private {@code ThreadLocal}, which holds each thread's count of read
 * holds. So the lock's fields keep the host's state.
 */
@Unchecked
@BySpecification
final class ReadWriteLocks {
    private static final String LOCK = "java/util/concurrent/locks/ReentrantReadWriteLock";
    private static final String READ = LOCK + "$ReadLock.";
    private static final String WRITE = LOCK + "$WriteLock.";
    private static final String TIMED = "tryLock(JLjava/util/concurrent/TimeUnit;)Z";
    private static final int WRITER = 1 << 30;

    private ReadWriteLocks() {}

    @Replaces({READ + "lock()V", READ + "lockInterruptibly()V"})
    static void read(Object self) {
        Object sync = ofReader(self);
        int[] holds = holds(sync);
        if (holds[0]++ == 0) {
            joinReaders(sync);
        }
    }

    /** The compiler has the index admitted before this, as before a monitor. */
    @NeverInline
    private static void joinReaders(Object sync) {
        add(sync, 1);
        while (isWrittenByAnother(sync, word(sync))) {
            Backoff.spin();
        }
        beginReading(sync);
    }

    @Replaces(READ + "tryLock()Z")
    static boolean tryRead(Object self) {
        Object sync = ofReader(self);
        int[] holds = holds(sync);
        if (holds[0] == 0) {
            int word;
            do {
                word = word(sync);
                if (isWrittenByAnother(sync, word)) {
                    return false;
                }
            } while (Raw.compareAndExchange(counter(sync), Abi.HEADER_LOCK_OWNER, word, word + 1) != word);
            beginReading(sync);
        }
        holds[0]++;
        return true;
    }

    @Replaces(READ + TIMED)
    static boolean tryRead(Object self, long timeout, TimeUnit unit) {
        long nanos = Objects.requireNonNull(unit).toNanos(timeout);
        for (long start = Raw.nanoTime(); !tryRead(self); Backoff.spin()) {
            if (Raw.nanoTime() - start >= nanos) {
                return false;
            }
        }
        return true;
    }

    @Replaces(READ + "unlock()V")
    static void endReading(Object self) {
        Object sync = ofReader(self);
        int[] holds = holds(sync);
        if (holds[0] == 0) {
            throw new IllegalMonitorStateException("attempt to unlock read lock, not locked by current thread");
        } else if (--holds[0] == 0) {
            ThreadState.locksHeld(ThreadState.locksHeld() - 1);
            Raw.fence();
            add(sync, -1);
        }
    }

    @Replaces({WRITE + "lock()V", WRITE + "lockInterruptibly()V"})
    static void write(Object self) {
        Object sync = ofWriter(self);
        holds(sync);
        Monitors.enter(sync);
        while (!excludesReaders(sync)) {
            Backoff.spin();
        }
    }

    @Replaces(WRITE + "tryLock()Z")
    static boolean tryWrite(Object self) {
        Object sync = ofWriter(self);
        holds(sync);
        if (!Monitors.tryEnter(sync)) {
            return false;
        } else if (!excludesReaders(sync)) {
            Monitors.exit(sync);
            return false;
        }
        return true;
    }

    /** For the owner of the monitor, for which the writers queue. */
    private static boolean excludesReaders(Object sync) {
        if (writeHolds(sync) == 1) {
            if (word(sync) != 0 || Raw.compareAndExchange(counter(sync), Abi.HEADER_LOCK_OWNER, 0, WRITER) != 0) {
                return false;
            }
            Raw.loadIntAcquire(counter(sync), Abi.HEADER_LOCK_OWNER);
        }
        return true;
    }

    @Replaces(WRITE + TIMED)
    static boolean tryWrite(Object self, long timeout, TimeUnit unit) {
        long nanos = Objects.requireNonNull(unit).toNanos(timeout);
        for (long start = Raw.nanoTime(); !tryWrite(self); Backoff.spin()) {
            if (Raw.nanoTime() - start >= nanos) {
                return false;
            }
        }
        return true;
    }

    @Replaces(WRITE + "unlock()V")
    static void endWriting(Object self) {
        Object sync = ofWriter(self);
        int entries = writeHolds(sync);
        if (entries == 0) {
            throw new IllegalMonitorStateException();
        }
        if (entries == 1) {
            Raw.fence();
            add(sync, -WRITER);
        }
        Monitors.exit(sync);
    }

    @Replaces(LOCK + "$Sync.getReadHoldCount()I")
    static int readHolds(Object sync) {
        return holds(sync)[0];
    }

    @Replaces(LOCK + "$Sync.getWriteHoldCount()I")
    static int writeHolds(Object sync) {
        return Monitors.entries(sync);
    }

    private static void beginReading(Object sync) {
        ThreadState.locksHeld(ThreadState.locksHeld() + 1);
        Raw.loadIntAcquire(counter(sync), Abi.HEADER_LOCK_OWNER);
        if (Monitors.isStaged(sync) && Raw.loadChar(sync, Abi.HEADER_MARK) == 0) {
            Raw.store(sync, Abi.HEADER_MARK, (char) Abi.MARK_READ);
        }
        if (Monitors.isStaged(counter(sync))) {
            Raw.store(counter(sync), Abi.HEADER_MARK, (char) Abi.MARK_COUNTER);
        }
    }

    /** This also publishes the counter. Until then, a collector may borrow its header. */
    private static int[] holds(Object sync) {
        if (ThreadLocals.peek(counter(sync)) instanceof int[] known) {
            return known;
        }
        int[] holds = new int[1];
        ThreadLocals.set(counter(sync), holds);
        return holds;
    }

    private static boolean isWrittenByAnother(Object sync, int word) {
        return (word & WRITER) != 0 && !Locks.isOwned(sync);
    }

    private static int word(Object sync) {
        return Raw.loadIntRelaxed(counter(sync), Abi.HEADER_LOCK_OWNER);
    }

    private static void add(Object sync, int amount) {
        Raw.getAndAdd(counter(sync), Abi.HEADER_LOCK_OWNER, amount);
    }

    @Alias(READ + "sync:L" + LOCK + "$Sync;")
    private static native Object ofReader(Object lock);

    @Alias(WRITE + "sync:L" + LOCK + "$Sync;")
    private static native Object ofWriter(Object lock);

    @Alias(LOCK + "$Sync.readHolds:L" + LOCK + "$Sync$ThreadLocalHoldCounter;")
    private static native Object counter(Object sync);
}
