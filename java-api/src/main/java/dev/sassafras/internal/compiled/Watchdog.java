package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One thread, which never calls a driver, and looks at each {@link Watch} in turn. It ends when there is none. */
final class Watchdog implements Runnable {
    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int IDLE_PERIODS = 50;

    /** The list is linked through its members, so that a repeated launch allocates nothing. */
    private static Watch first;

    private static boolean isRunning;
    private static int idlePeriods;

    private Watchdog() {}

    static synchronized void add(Watch watch) {
        if (!isRunning) {
            Daemons.of("sassafras-watchdog", new Watchdog()).start();
            isRunning = true;
        }
        remove(watch);
        watch.next = first;
        if (first != null) {
            first.previous = watch;
        }
        first = watch;
        idlePeriods = 0;
    }

    /** It need not be in the list. */
    static synchronized void remove(Watch watch) {
        if (watch.previous != null) {
            watch.previous.next = watch.next;
        } else if (first == watch) {
            first = watch.next;
        }
        if (watch.next != null) {
            watch.next.previous = watch.previous;
        }
        watch.previous = null;
        watch.next = null;
    }

    @Override
    public void run() {
        do {
            // An interrupt, which nobody has reason to send, would keep it from ever parking again.
            Thread.interrupted();
            LockSupport.parkNanos(PERIOD_NANOS);
        } while (lookAtAll());
    }

    /** Returns whether it is still needed. */
    private static synchronized boolean lookAtAll() {
        for (Watch watch = first; watch != null; watch = watch.next) {
            watch.look();
        }
        isRunning = first != null || ++idlePeriods < IDLE_PERIODS;
        return isRunning;
    }
}
