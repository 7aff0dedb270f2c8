package dev.sassafras.internal.compiled;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.commit.EnteredMonitors;
import dev.sassafras.internal.commit.Transaction;
import dev.sassafras.internal.host.HostLocks;
import dev.sassafras.internal.jni.OtherThreads;
import dev.sassafras.internal.jvm.JvmBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;

/**
 * Makes a launch that synchronises take effect in one step against the host's threads and other launches.
 *
 * <p>The first attempt holds nothing while it runs. Its {@link Transaction} is committed under the monitors that the
 * kernel entered, by one compare-and-set, or with the other threads suspended. After a {@link Conflict}, an attempt
 * holds those monitors from its walk on, and has the <i>turn</i>, which keeps other launches from committing. Only a
 * host thread that takes no lock can then still get in its way.
 */
final class Isolation {
    /** Commits share it. Nobody who has it waits for long for anything else. */
    private static final ReentrantReadWriteLock TURN = new ReentrantReadWriteLock(true);

    /** Each costs a thread. Of more, only those are held that some thread has used, and the rest are seen to be free. */
    private static final int FEW_MONITORS = 16;

    private static final int MOST_MONITORS = 256;
    private static final long MONITOR_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** It gives up after so many conflicts, once they have also gone on for so long. */
    private static final int MOST_CONFLICTS = 8;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final String kernelName;
    private final HeldMonitors held = new HeldMonitors();
    private Lock turn;
    private int conflicts;
    private long lostNanos;
    private long attemptStart = System.nanoTime();

    Isolation(String kernelName) {
        this.kernelName = kernelName;
    }

    boolean isFirstAttempt() {
        return conflicts == 0;
    }

    /** Lets a launch that has the turn end first. What accumulates needs no more, and can always be stored. */
    void beforeAccumulating() {
        shareTurn();
    }

    /** Keeps the monitors until {@link #release}, so that the launch's other stores come under them too. */
    void commit(Transaction transaction, EnteredMonitors entered) {
        List<Object> monitors = entered.objects();
        boolean isLockFree = transaction.isLockFree() || monitors.size() > FEW_MONITORS;
        if (!isLockFree && monitors.isEmpty()) {
            return;
        }
        boolean hasTurn = !isLockFree || shareTurn();
        List<Object> wanted = worthHolding(monitors);
        boolean isAlone = hasTurn && held.tryTake(wanted, MONITOR_NANOS);
        if (!transaction.isValid()) {
            throw new Conflict(transaction.changedPath(), monitors, isLockFree);
        }
        Step step = new Step(
                transaction,
                monitors.stream().filter(monitor -> !held.holds(monitor)).toArray());
        boolean needsSuspension = step.unheld.length > 0 || transaction.isLockFree() && !transaction.isOneWord();
        if (isAlone && (needsSuspension ? whileSuspended(step) : step.getAsBoolean())) {
            return;
        } else if (transaction.isTorn()) {
            throw new DeviceException("Another thread changed " + transaction.changedPath() + " while the changes of "
                    + kernelName + " were being stored, and only some of them were. Sassafras suspends other threads"
                    + " meanwhile, but cannot beside a debugger");
        }
        String path = !transaction.isValid() || step.hasTried
                ? transaction.changedPath()
                : monitors.isEmpty() ? "what it updates" : entered.path(0);
        throw new Conflict(path, monitors, isLockFree);
    }

    /** Prepares the next attempt, for which it may wait. The launch must hold nothing else. */
    void recoverFrom(Conflict conflict) {
        lostNanos += System.nanoTime() - attemptStart;
        // A launch on jvm takes no turns, but it ends.
        if (JvmBackend.isAnyRunning()) {
            lostNanos = 0;
        }
        if (++conflicts >= MOST_CONFLICTS && lostNanos >= PATIENCE_NANOS) {
            throw new DeviceException("Another thread kept changing " + conflict.getMessage() + " while the kernel "
                    + kernelName + " ran, so none of " + conflicts + " attempts could be stored. Give the launch an"
                    + " object of its own and merge that afterwards, or have both sides synchronise on the same few"
                    + " objects: a launch holds at most " + MOST_MONITORS + " monitors");
        }
        if (conflicts > 1) {
            long pause = ThreadLocalRandom.current().nextLong(LONGEST_PAUSE_NANOS);
            LockSupport.parkNanos(pause);
            lostNanos += pause;
        }
        held.take(conflict.monitors.size() <= MOST_MONITORS ? conflict.monitors : List.of());
        if (conflict.isLockFree) {
            acquire(TURN.writeLock(), Long.MAX_VALUE);
        }
        attemptStart = System.nanoTime();
    }

    /** Lets go of all, and stays usable. */
    void release() {
        held.close();
        if (turn != null) {
            turn.unlock();
            turn = null;
        }
    }

    private boolean shareTurn() {
        return turn != null || acquire(TURN.readLock(), TURN_NANOS);
    }

    private boolean acquire(Lock lock, long timeoutNanos) {
        try {
            turn = lock.tryLock(timeoutNanos, TimeUnit.NANOSECONDS) ? lock : null;
            return turn != null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
    }

    private static List<Object> worthHolding(List<Object> monitors) {
        List<Object> wanted = new ArrayList<>();
        for (Object monitor : monitors) {
            if (wanted.size() < MOST_MONITORS && (monitors.size() <= FEW_MONITORS || !HostLocks.isFree(monitor))) {
                wanted.add(monitor);
            }
        }
        return wanted;
    }

    /** Beside a debugger each word is still stored by compare-and-set, so no update is overwritten unnoticed. */
    private static boolean whileSuspended(Step step) {
        try {
            return OtherThreads.whileSuspended(step);
        } catch (DeviceException debuggerHasTheRight) {
            return step.getAsBoolean();
        }
    }

    private static final class Step implements BooleanSupplier {
        final Transaction transaction;
        final Object[] unheld;
        boolean hasTried;

        Step(Transaction transaction, Object[] unheld) {
            this.transaction = transaction;
            this.unheld = unheld;
        }

        @Override
        public boolean getAsBoolean() {
            for (Object monitor : unheld) {
                if (!HostLocks.isFree(monitor)) {
                    return false;
                }
            }
            hasTried = true;
            return transaction.commit();
        }
    }
}
