package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One thread, which never calls a driver, and looks at each {@link Watch} in turn. It ends when there is none. */
final class Watchdog implements Runnable {
    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int IDLE_PERIODS = 50;

    private static final List<Watch> WATCHES = new ArrayList<>();

    private static boolean isRunning;
    private static int idlePeriods;

    private Watchdog() {}

    static synchronized void add(Watch watch) {
        if (!isRunning) {
            Daemons.of("sassafras-watchdog", new Watchdog()).start();
            isRunning = true;
        }
        WATCHES.add(watch);
        idlePeriods = 0;
    }

    /** It need not be in the list. */
    static synchronized void remove(Watch watch) {
        WATCHES.remove(watch);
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
        // This allocates nothing, so a full Java heap does not end the thread.
        for (int i = 0; i < WATCHES.size(); i++) {
            WATCHES.get(i).look();
        }
        isRunning = !WATCHES.isEmpty() || ++idlePeriods < IDLE_PERIODS;
        return isRunning;
    }
}
