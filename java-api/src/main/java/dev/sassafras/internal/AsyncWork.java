package dev.sassafras.internal;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Makes launches on threads of a device's own. Each launch has its own stream, so they overlap with no more ado. */
final class AsyncWork {
    /** Each running launch holds memory on the device, so there is a limit. */
    private static final int MAX_THREADS = 32;

    private static final int IDLE_SECONDS = 30;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            MAX_THREADS, MAX_THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                Thread thread = new Thread(null, work, "sassafras-async", 0, false);
                thread.setDaemon(true);
                thread.setContextClassLoader(null);
                return thread;
            });
    private final Set<Job<?>> unfinished = new HashSet<>();

    AsyncWork() {
        threads.allowCoreThreadTimeOut(true);
    }

    /** Returns null once it is closed. */
    synchronized <T> CompletableFuture<T> submit(Supplier<? extends T> work) {
        if (threads.isShutdown()) {
            return null;
        }
        Job<T> job = new Job<>(work);
        threads.execute(job::run);
        unfinished.add(job);
        // However else the future is completed, as by orTimeout, nobody wants the work any more.
        job.whenComplete((result, failure) -> job.stop());
        return job;
    }

    /** Waits for all work but the caller's own. */
    synchronized void close() {
        awaitUntil(() -> unfinished.stream().allMatch(job -> job.thread == Thread.currentThread()));
        threads.shutdown();
    }

    private void awaitUntil(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Job<T> extends CompletableFuture<T> {
        private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
        /** Null once it has started, or never will. */
        private Supplier<? extends T> work;

        private Thread thread;
        private boolean isCancelling;
        private T value;
        private Throwable failure;

        Job(Supplier<? extends T> work) {
            this.work = work;
        }

        /** Waits for the work to stop, so that a future that is done always means that the data is the host's again. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            synchronized (AsyncWork.this) {
                isCancelling |= unfinished.contains(this);
                if (work != null) {
                    failure = Deadline.interrupted();
                }
                stop();
                if (thread == Thread.currentThread()) {
                    return false;
                }
                awaitUntil(() -> thread == null);
            }
            publish();
            return isCancelled();
        }

        private void stop() {
            synchronized (AsyncWork.this) {
                if (thread != null) {
                    thread.interrupt();
                } else if (work != null) {
                    work = null;
                    unfinished.remove(this);
                    AsyncWork.this.notifyAll();
                }
            }
        }

        private void run() {
            Supplier<? extends T> started;
            synchronized (AsyncWork.this) {
                started = work;
                work = null;
                if (started == null) {
                    return;
                }
                thread = Thread.currentThread();
            }
            Thread.currentThread().setContextClassLoader(contextLoader);
            try {
                value = started.get();
            } catch (Throwable e) {
                failure = e;
            }
            synchronized (AsyncWork.this) {
                thread = null;
                unfinished.remove(this);
                AsyncWork.this.notifyAll();
                // An interrupt that came too late must not reach the stages that depend on this one.
                Thread.interrupted();
            }
            publish();
            Thread.currentThread().setContextClassLoader(null);
        }

        /** Work that succeeded has changed the host's objects, so it is not reported as cancelled. */
        private void publish() {
            if (failure == null) {
                complete(value);
            } else if (isCancelling) {
                super.cancel(true);
            } else {
                completeExceptionally(failure);
            }
        }
    }
}
