package dev.sassafras.internal.backend;

import dev.sassafras.internal.Initialisers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Makes launches on threads of a device's own. Each launch has its own stream, so they overlap with no more ado.
 *
 * <p>Work needs a <i>place</i> to start, so that a long queue takes few threads. But running work may be waiting for
 * queued work. So it gives up its place when it submits work itself, and when it waits while the queue stands still.
 */
final class AsyncWork {
    /** Each running launch holds memory on the device, so this limits them too. */
    private static final int PLACES = 32;

    private static final int IDLE_SECONDS = 5;
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** While a launch runs, the others are more likely to be waiting for that. */
    private static final int LOOKS_BESIDE_A_LAUNCH = 20;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Worker::new);
    private final Semaphore launches = new Semaphore(PLACES, true);
    private final Deque<AsyncJob<?>> queue = new ArrayDeque<>();
    private final Set<AsyncJob<?>> unfinished = new HashSet<>();
    private final Set<Place> places = new HashSet<>();
    private boolean isWatched;
    /** Since work last stopped. */
    private int looks;

    /** Null unless this is a thread of any device's. */
    static AsyncJob<?> runningJob() {
        return Thread.currentThread() instanceof Worker worker ? worker.place.job : null;
    }

    /** Returns null once it is closed. */
    <T> CompletableFuture<T> submit(Supplier<? extends T> work) {
        if (Initialisers.isRunningOne()) {
            return threads.isShutdown() ? null : runHere(work);
        }
        AsyncJob<T> job = new AsyncJob<>(work, this::forget);
        synchronized (this) {
            if (threads.isShutdown()) {
                return null;
            }
            unfinished.add(job);
            Worker submitter = ownWorker();
            if (submitter == null) {
                queue.addLast(job);
            } else {
                // Depth first, or all the work in the queue might start and wait.
                queue.addFirst(job);
                places.remove(submitter.place);
            }
        }
        fillPlaces();
        return job;
    }

    /** Makes one of these threads wait its turn to use the device, until {@link #leaveDevice}. */
    void enterDevice() {
        Worker worker = ownWorker();
        if (worker != null && worker.entries++ == 0) {
            try {
                launches.acquire();
                worker.hasTurn = true;
            } catch (InterruptedException e) {
                // A launch now ends at once, and closing a Resident must go ahead.
                worker.interrupt();
            }
        }
    }

    void leaveDevice() {
        Worker worker = ownWorker();
        if (worker != null && --worker.entries == 0 && worker.hasTurn) {
            worker.hasTurn = false;
            launches.release();
        }
    }

    /** Waits for all work but the caller's own. */
    synchronized void close() {
        boolean interrupted = false;
        while (!unfinished.stream().allMatch(AsyncJob::isOnThisThread)) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        queue.clear();
        threads.shutdown();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static <T> CompletableFuture<T> runHere(Supplier<? extends T> work) {
        try {
            return CompletableFuture.completedFuture(work.get());
        } catch (Throwable e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private Worker ownWorker() {
        return Thread.currentThread() instanceof Worker worker && worker.owner() == this ? worker : null;
    }

    private synchronized void forget(AsyncJob<?> job) {
        unfinished.remove(job);
        looks = 0;
        if (unfinished.size() <= 1) {
            notifyAll();
        }
    }

    private void fillPlaces() {
        List<Runnable> failures = new ArrayList<>();
        synchronized (this) {
            while (!queue.isEmpty() && (places.size() < PLACES || !isWatched)) {
                try {
                    if (places.size() < PLACES) {
                        Place place = new Place(queue.getFirst());
                        threads.execute(place);
                        places.add(place);
                        queue.removeFirst();
                    } else {
                        threads.execute(this::watch);
                        isWatched = true;
                    }
                } catch (OutOfMemoryError noThread) {
                    AsyncJob<?> job = queue.removeFirst();
                    failures.add(() -> job.abandon(noThread));
                }
            }
        }
        // This runs the user's stages, so no lock is held.
        failures.forEach(Runnable::run);
    }

    private void watch() {
        do {
            fillPlaces();
            LockSupport.parkNanos(LOOK_NANOS);
        } while (look());
    }

    /** Returns whether work is still queued. */
    private synchronized boolean look() {
        if (looks++ >= (launches.availablePermits() == PLACES ? 1 : LOOKS_BESIDE_A_LAUNCH)) {
            places.removeIf(Place::isWaiting);
        }
        isWatched = !queue.isEmpty();
        return isWatched;
    }

    /** Runs one piece of work after another, until it is given up. */
    private final class Place implements Runnable {
        private AsyncJob<?> job;
        private volatile Worker worker;

        Place(AsyncJob<?> first) {
            this.job = first;
        }

        @Override
        public void run() {
            worker = (Worker) Thread.currentThread();
            worker.place = this;
            while (job != null) {
                job.run();
                Thread.interrupted();
                synchronized (AsyncWork.this) {
                    job = places.contains(this) ? queue.pollFirst() : null;
                    if (job == null) {
                        places.remove(this);
                    }
                }
            }
        }

        boolean isWaiting() {
            return worker != null && worker.entries == 0 && worker.getState() != Thread.State.RUNNABLE;
        }
    }

    private final class Worker extends Thread {
        private Place place;
        /** How many calls of the device it is in. */
        private volatile int entries;

        private boolean hasTurn;

        Worker(Runnable work) {
            super(null, work, "sassafras-async", 0, false);
            setDaemon(true);
            setContextClassLoader(null);
        }

        AsyncWork owner() {
            return AsyncWork.this;
        }
    }
}
