package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Deadline;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Monitors of the host's that are held for a launch. Each is held by a thread of its own, since a wait to enter one has
 * no timeout, and a launch cannot know the order in which the program takes them.
 */
final class HeldMonitors implements AutoCloseable {
    private static final Executor HOLDERS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> {
                Thread thread = new Thread(null, work, "sassafras-monitor", 0, false);
                thread.setDaemon(true);
                thread.setContextClassLoader(null);
                return thread;
            });

    private final Set<Object> held = Collections.newSetFromMap(new IdentityHashMap<>());
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    boolean holds(Object monitor) {
        return held.contains(monitor) || Thread.holdsLock(monitor);
    }

    /** Adds these, or returns false if they are not all had in time. It must then be closed. */
    boolean take(List<Object> monitors, long timeoutNanos) {
        List<Object> wanted =
                monitors.stream().filter(monitor -> !holds(monitor)).toList();
        CountDownLatch entered = new CountDownLatch(wanted.size());
        for (Object monitor : wanted) {
            HOLDERS.execute(() -> {
                synchronized (monitor) {
                    entered.countDown();
                    released.join();
                }
            });
        }
        try {
            return entered.await(timeoutNanos, TimeUnit.NANOSECONDS) && (held.addAll(wanted) || wanted.isEmpty());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
    }

    @Override
    public void close() {
        released.complete(null);
    }
}
