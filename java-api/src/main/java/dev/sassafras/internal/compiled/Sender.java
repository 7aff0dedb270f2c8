package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes calls to the driver in order. In a burst of launches another thread makes them, since the driver takes longer to
 * queue a kernel than the launching thread takes to prepare the next. Thread-safe.
 */
final class Sender implements Runnable {
    private static final Executor THREADS = Daemons.pool("sassafras-send");
    private static final boolean HAS_SPARE_CORE = Runtime.getRuntime().availableProcessors() > 2;
    /** For so long the other thread looks for more, which is about what waking it costs. */
    private static final long LINGER_NANOS = 100_000;

    private final Queue<Runnable> calls = new ConcurrentLinkedQueue<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicBoolean hasThread = new AtomicBoolean();

    /** The call must not throw. It is made soon, whatever this thread goes on to do. */
    void add(Runnable call, boolean isBurst) {
        calls.add(call);
        if (hasThread.get() || isBurst && HAS_SPARE_CORE && (hasThread.getAndSet(true) || start())) {
            return;
        }
        flush();
    }

    /** Makes the calls that are left. Returns false if another thread is making them. */
    boolean tryFlush() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            for (Runnable call; (call = calls.poll()) != null; ) {
                call.run();
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    void flush() {
        while (!tryFlush()) {
            Thread.yield();
        }
    }

    @Override
    public void run() {
        for (long since = System.nanoTime(); System.nanoTime() - since < LINGER_NANOS; Thread.onSpinWait()) {
            if (!calls.isEmpty() && tryFlush()) {
                since = System.nanoTime();
            }
        }
        hasThread.set(false);
        flush();
    }

    private boolean start() {
        try {
            THREADS.execute(this);
            return true;
        } catch (OutOfMemoryError noThread) {
            hasThread.set(false);
            return false;
        }
    }
}
