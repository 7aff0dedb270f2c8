package dev.sassafras.internal.host;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;

/**
 * Lends threads of the common pool. A launch wants them several times in a row, and waking them all takes as long as
 * some of that work, so each looks out for more for a moment before it leaves.
 */
final class Helpers implements Runnable {
    static final long SPIN_NANOS = 200_000;

    private static final Helpers ONE = new Helpers();
    private static final Queue<Runnable> INVITATIONS = new ConcurrentLinkedQueue<>();

    /** A permit for each thread that is looking out, and that no invitation counts on. */
    private static final Semaphore IDLE = new Semaphore(0);

    private Helpers() {}

    /** One thread will run the work, perhaps much later. It must not throw. */
    static void invite(Runnable work) {
        INVITATIONS.add(work);
        if (!IDLE.tryAcquire()) {
            ForkJoinPool.commonPool().execute(ONE);
        }
    }

    @Override
    public void run() {
        do {
            for (Runnable work; (work = INVITATIONS.poll()) != null; ) {
                work.run();
            }
            IDLE.release();
            for (long start = System.nanoTime(); INVITATIONS.isEmpty() && System.nanoTime() - start < SPIN_NANOS; ) {
                Thread.onSpinWait();
            }
        } while (!IDLE.tryAcquire() || !INVITATIONS.isEmpty());
    }
}
