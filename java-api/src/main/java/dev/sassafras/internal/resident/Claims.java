package dev.sassafras.internal.resident;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Residence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/** The locks that a launch or a transfer needs, in the one order in which everybody takes them. */
public record Claims(List<Lock> locks) {
    public static final Claims NONE = new Claims(List.of());
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** {@code last} is a lock to take after those of the graphs, or null. */
    static Claims of(Set<KeptGraph> read, Set<KeptGraph> written, Lock last) {
        Set<KeptGraph> all = new HashSet<>(read);
        all.addAll(written);
        List<Lock> locks = new ArrayList<>();
        all.stream()
                .sorted(Comparator.comparingLong(graph -> graph.number))
                .forEach(graph -> locks.add(written.contains(graph) ? graph.use.writeLock() : graph.use.readLock()));
        if (last != null) {
            locks.add(last);
        }
        return new Claims(locks);
    }

    /** Takes all the locks within the time, or none. An interrupt fails the launch. */
    public boolean tryAcquire(long nanosEach) {
        int held = 0;
        try {
            while (held < locks.size() && locks.get(held).tryLock(nanosEach, TimeUnit.NANOSECONDS)) {
                held++;
            }
            return held == locks.size();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        } finally {
            if (held < locks.size()) {
                locks.subList(0, held).forEach(Lock::unlock);
            }
        }
    }

    /** Takes one lock for a launch, which an interrupt fails. */
    public static void lockForLaunch(Lock lock) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
    }

    /**
     * Takes all the locks for a transfer, or none. An interrupt ends the wait only after a moment, so that a thread
     * whose launch was interrupted can still close data that others use briefly.
     */
    void acquire() {
        boolean isInterrupted = false;
        long end = 0;
        int held = 0;
        try {
            while (held < locks.size()) {
                try {
                    if (!isInterrupted) {
                        locks.get(held).lockInterruptibly();
                    } else if (!locks.get(held).tryLock(end - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                        throw Residence.interrupted();
                    }
                    held++;
                } catch (InterruptedException e) {
                    end = isInterrupted ? end : System.nanoTime() + GRACE_NANOS;
                    isInterrupted = true;
                }
            }
        } finally {
            if (held < locks.size()) {
                locks.subList(0, held).forEach(Lock::unlock);
            }
            if (isInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public void release() {
        // By index, so that a repeated launch makes no iterator.
        for (int i = 0; i < locks.size(); i++) {
            locks.get(i).unlock();
        }
    }
}
