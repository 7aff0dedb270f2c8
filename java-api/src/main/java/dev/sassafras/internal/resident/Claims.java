package dev.sassafras.internal.resident;

import dev.sassafras.internal.Deadline;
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

    /** {@code monitors} is the lock for kernels that synchronise, or null. */
    static Claims of(Set<KeptGraph> read, Set<KeptGraph> written, Lock monitors) {
        Set<KeptGraph> all = new HashSet<>(read);
        all.addAll(written);
        List<Lock> locks = new ArrayList<>();
        all.stream()
                .sorted(Comparator.comparingLong(graph -> graph.number))
                .forEach(graph -> locks.add(written.contains(graph) ? graph.use.writeLock() : graph.use.readLock()));
        if (monitors != null) {
            locks.add(monitors);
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

    /** Ignores interrupts, so that a thread can close its data after its launch was interrupted. */
    void acquire() {
        locks.forEach(Lock::lock);
    }

    public void release() {
        // By index, so that a repeated launch makes no iterator.
        for (int i = 0; i < locks.size(); i++) {
            locks.get(i).unlock();
        }
    }
}
