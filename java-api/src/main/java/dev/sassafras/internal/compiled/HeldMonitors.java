package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.host.HostLocks;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Monitors of the host's that are held for a launch. Each is held by a thread of its own, since a wait to enter one has
 * no timeout, and a launch cannot know the order in which the program takes them.
 */
final class HeldMonitors implements AutoCloseable {
    private static final Executor HOLDERS = Daemons.pool("sassafras-monitor");

    private static final long LEAST_PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    /** Stalls double the patience up to this, for a program that holds its monitors long. */
    private static final long MOST_PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(32);

    private final Map<Object, Hold> holds = new IdentityHashMap<>(0);

    boolean holds(Object monitor) {
        Hold hold = holds.get(monitor);
        return hold != null && hold.entered.getCount() == 0 || HostLocks.isHeldByCurrentThread(monitor);
    }

    /** Adds these, or returns false once another thread has kept one for so long. */
    boolean tryTake(List<Object> monitors, long patienceNanos) {
        return firstStalled(monitors, patienceNanos) == null;
    }

    /** Waits for a stalled monitor with all others let go, which ends any deadlock with the program's threads. */
    void take(List<Object> monitors) {
        long patience = LEAST_PATIENCE_NANOS;
        Object stalled;
        while ((stalled = firstStalled(monitors, ThreadLocalRandom.current().nextLong(patience, 2 * patience)))
                != null) {
            Hold awaited = holds.remove(stalled);
            close();
            holds.put(stalled, awaited);
            awaited.await(Long.MAX_VALUE);
            patience = Math.min(2 * patience, MOST_PATIENCE_NANOS);
        }
    }

    /** Lets go of all, and stays usable. */
    @Override
    public void close() {
        holds.values().forEach(hold -> hold.released.complete(null));
        // Unlike a monitor, a lock shows who tries it that it is still held.
        holds.forEach((monitor, hold) -> {
            if (hold.entered.getCount() == 0 && HostLocks.standsForLock(monitor)) {
                hold.left.join();
            }
        });
        holds.clear();
    }

    /** Null if all were had. Launches take them in one order, so that they do not stall each other half way. */
    private Object firstStalled(List<Object> monitors, long patienceNanos) {
        for (Object monitor : monitors.stream()
                .filter(monitor -> !holds(monitor))
                .sorted(Comparator.comparingInt(System::identityHashCode))
                .toList()) {
            Hold hold = holds.computeIfAbsent(monitor, Hold::start);
            while (!hold.await(patienceNanos)) {
                if (hold.isBlocked(monitor)) {
                    return monitor;
                }
            }
        }
        return null;
    }

    private static final class Hold {
        final CountDownLatch entered = new CountDownLatch(1);
        final CompletableFuture<Void> released = new CompletableFuture<>();
        CompletableFuture<Void> left;
        private volatile Thread holder;

        static Hold start(Object monitor) {
            Hold hold = new Hold();
            hold.left = CompletableFuture.runAsync(
                    () -> {
                        hold.holder = Thread.currentThread();
                        HostLocks.whileHolding(monitor, () -> {
                            hold.entered.countDown();
                            hold.released.join();
                        });
                    },
                    HOLDERS);
            return hold;
        }

        /** And not just waiting for a processor. */
        boolean isBlocked(Object monitor) {
            return holder != null && HostLocks.isAwaitedBy(monitor, holder);
        }

        boolean await(long nanos) {
            try {
                return entered.await(nanos, TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Deadline.interrupted();
            }
        }
    }
}
