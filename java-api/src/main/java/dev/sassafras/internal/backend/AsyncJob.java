package dev.sassafras.internal.backend;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The future of a piece of asynchronous work. It is done only once the work has stopped, and the data is the host's
 * again. So every other way to complete it first stops the work, and counts only if the work then fails: work that
 * succeeds has changed the host's objects, and gives its result.
 */
final class AsyncJob<T> extends CompletableFuture<T> {
    private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
    /** Stands for the work that submitted it, if any, without keeping that alive. */
    private final Object submitter = runningWork();

    private final Consumer<AsyncJob<?>> onStop;
    /** Done when the work has stopped, which comes just before this future is. Its monitor guards the fields below. */
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    /** Null once it has started, or never will. */
    private Supplier<? extends T> work;

    private volatile Thread thread;
    private Outcome<T> own;
    /** That of the first who asked it to stop. */
    private Outcome<T> imposed;

    private record Outcome<T>(T value, Throwable failure) {}

    AsyncJob(Supplier<? extends T> work, Consumer<AsyncJob<?>> onStop) {
        this.work = work;
        this.onStop = onStop;
    }

    boolean isOnThisThread() {
        return thread == Thread.currentThread();
    }

    /** Runs the work, unless it has been stopped, and then the stages that depend on it. */
    void run() {
        Supplier<? extends T> started;
        synchronized (stopped) {
            started = work;
            work = null;
            if (started == null) {
                return;
            }
            thread = Thread.currentThread();
        }
        Thread.currentThread().setContextClassLoader(contextLoader);
        Outcome<T> outcome;
        try {
            outcome = new Outcome<>(started.get(), null);
        } catch (Throwable e) {
            outcome = new Outcome<>(null, e);
        }
        synchronized (stopped) {
            thread = null;
            own = outcome;
            // An interrupt that came too late must not reach the stages that depend on this one.
            Thread.interrupted();
        }
        end();
        Thread.currentThread().setContextClassLoader(null);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        impose(new Outcome<>(null, new CancellationException()));
        return isCancelled();
    }

    @Override
    public boolean complete(T value) {
        return impose(new Outcome<>(value, null));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        return impose(new Outcome<>(null, Objects.requireNonNull(failure)));
    }

    @Override
    public void obtrudeValue(T value) {
        complete(value);
        super.obtrudeValue(value);
    }

    @Override
    public void obtrudeException(Throwable failure) {
        completeExceptionally(failure);
        super.obtrudeException(failure);
    }

    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        return stopAfter(new CompletableFuture<T>().orTimeout(timeout, unit));
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        return stopAfter(new CompletableFuture<T>().completeOnTimeout(value, timeout, unit));
    }

    @Override
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        return stopAfter(new CompletableFuture<T>().completeAsync(supplier, executor));
    }

    /** An interrupt does not end a join, so work that is stopped while it joins work of its own stops that too. */
    @Override
    public T join() {
        if (submitter != null && submitter == runningWork() && !isDone()) {
            try {
                get();
            } catch (InterruptedException e) {
                cancel(true);
                Thread.currentThread().interrupt();
            } catch (ExecutionException | CancellationException e) {
                // The join below throws it in its own form.
            }
        }
        return super.join();
    }

    /** Ends work that no thread can be found for. */
    void abandon(Throwable cause) {
        stop(new Outcome<>(null, cause));
    }

    private static Object runningWork() {
        AsyncJob<?> job = AsyncWork.runningJob();
        return job == null ? null : job.stopped;
    }

    /** It does not wait, since one thread of the JDK's serves all the timeouts of the process. */
    private CompletableFuture<T> stopAfter(CompletableFuture<T> trigger) {
        trigger.whenComplete((value, failure) -> stop(new Outcome<>(value, failure)));
        // This takes its timer out of the JDK's queue.
        stopped.thenRun(() -> trigger.complete(null));
        return this;
    }

    /** Waits for the work to stop, and returns whether the future has this outcome. */
    private boolean impose(Outcome<T> outcome) {
        stop(outcome);
        if (isOnThisThread()) {
            return false;
        }
        stopped.join();
        return publish() == outcome;
    }

    private void stop(Outcome<T> outcome) {
        synchronized (stopped) {
            if (own != null) {
                return;
            }
            imposed = imposed == null ? outcome : imposed;
            if (thread != null) {
                thread.interrupt();
                return;
            }
            work = null;
            own = outcome;
        }
        end();
    }

    private void end() {
        onStop.accept(this);
        stopped.complete(null);
        publish();
    }

    private Outcome<T> publish() {
        Outcome<T> outcome = imposed == null || own.failure == null ? own : imposed;
        if (outcome.failure == null) {
            super.complete(outcome.value);
        } else {
            super.completeExceptionally(outcome.failure);
        }
        return outcome;
    }
}
