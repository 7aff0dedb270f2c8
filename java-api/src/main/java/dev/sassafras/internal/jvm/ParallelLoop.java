package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/**
 * One launch on the {@code jvm} device. Workers take chunks of indices in ascending order, so every index below a
 * failure has an owner, which goes on: the lowest failure wins.
 *
 * <p>A JVM cannot end a thread. A worker whose index no longer matters is interrupted, given a moment to return, and
 * then left behind.
 */
final class ParallelLoop {
    private static final int CHUNKS_PER_WORKER = 16;
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long DEADLOCK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final int size;
    private final IntConsumer body;
    private final int workerCount;
    private final int chunk;
    private final AtomicLong nextChunk = new AtomicLong();
    private final List<Worker> running = new ArrayList<>();
    /** No index from this one on is started. */
    private volatile int stop;

    private Throwable failure;

    ParallelLoop(int size, IntConsumer body) {
        this.size = size;
        this.body = body;
        this.workerCount = Math.min(size, Runtime.getRuntime().availableProcessors());
        this.chunk = Math.max(1, size / (workerCount * CHUNKS_PER_WORKER));
        this.stop = size;
    }

    void run(Executor threads, Deadline deadline) {
        long start = System.nanoTime();
        for (int i = 0; i < workerCount; i++) {
            running.add(new Worker());
        }
        List.copyOf(running).forEach(threads::execute);
        await(deadline, start);
    }

    private synchronized void await(Deadline deadline, long start) {
        try {
            while (!isDecided()) {
                long remaining = deadline.remainingNanos(System.nanoTime() - start);
                if (remaining <= 0) {
                    dismissWorkers();
                    throw deadline.timedOut();
                }
                // Workers do not announce each chunk, so after a failure their progress is polled.
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(remaining, failure == null ? DEADLOCK_NANOS : 1_000_000));
                if (failure == null && System.nanoTime() - start >= DEADLOCK_NANOS) {
                    refuseDeadlock();
                }
            }
        } catch (InterruptedException e) {
            dismissWorkers();
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
        if (failure != null) {
            dismissWorkers();
            throw Throwables.rethrow(failure);
        }
    }

    private void refuseDeadlock() {
        DeviceException deadlock = Deadlocks.findWaitForCaller(
                running.stream()
                        .map(worker -> worker.thread)
                        .filter(Objects::nonNull)
                        .toList(),
                this);
        if (deadlock != null) {
            dismissWorkers();
            throw deadlock;
        }
    }

    private boolean isDecided() {
        for (Worker worker : running) {
            if (failure == null || worker.chunkStart <= stop) {
                return false;
            }
        }
        return true;
    }

    private void dismissWorkers() {
        stop = 0;
        for (Worker worker : running) {
            if (worker.thread != null) {
                worker.thread.interrupt();
            }
        }
        long end = System.nanoTime() + GRACE_NANOS;
        try {
            while (!running.isEmpty() && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Worker implements Runnable {
        private final JvmContext.Parent parent = JvmContext.Parent.current();
        private Thread thread;
        /** No index of this worker's, now or later, is lower. */
        private volatile int chunkStart;

        @Override
        public void run() {
            synchronized (ParallelLoop.this) {
                thread = Thread.currentThread();
            }
            JvmContext current = new JvmContext(parent);
            Throwable thrown = null;
            try (current) {
                runChunks(current);
            } catch (Throwable e) {
                thrown = e;
            }
            synchronized (ParallelLoop.this) {
                if (thrown != null && current.index < stop) {
                    stop = current.index;
                    failure = thrown;
                }
                running.remove(this);
                ParallelLoop.this.notifyAll();
            }
        }

        private void runChunks(JvmContext current) {
            for (long first = nextChunk.getAndAdd(chunk); first < stop; first = nextChunk.getAndAdd(chunk)) {
                chunkStart = (int) first;
                int end = (int) Math.min(size, first + chunk);
                for (int i = (int) first; i < end && i < stop; i++) {
                    current.begin(i);
                    body.accept(i);
                }
            }
        }
    }
}
