package dev.sassafras.internal.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A point at which some of a grid's threads wait for each other, round after round. Changes need the launch's lock. */
final class Meeting {
    /** Unwinds a thread whose block has been stopped. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super("The thread's block has been stopped", null, false, false);
        }
    }

    /** One round, as a thread that has arrived sees it. */
    record Round(Meeting meeting, long number) {
        boolean hasEnded() {
            return meeting.round != number;
        }

        boolean isPending() {
            return !meeting.isCancelled && !hasEnded();
        }
    }

    /** Completes "thread 3 waits". */
    final String description;

    private final GridRun run;
    private final List<Thread> waiters = new ArrayList<>();
    private int expected;
    private int arrived;
    private volatile long round;
    private volatile boolean isCancelled;

    Meeting(GridRun run, String description, int expected) {
        this.run = run;
        this.description = description;
        this.expected = expected;
    }

    void expect(int threads) {
        expected = threads;
    }

    /** Arrives. The thread is woken when the round ends. */
    void attend(GridThread thread) {
        thread.awaited = new Round(this, round);
        arrive();
        if (thread.awaited.isPending()) {
            waiters.add(thread.carrier);
            thread.block.startAll();
        }
    }

    void arrive() {
        arrived++;
        endRoundIfComplete();
    }

    /** One of the threads has ended, and counts as arrived from now on. */
    void leave() {
        expected--;
        endRoundIfComplete();
    }

    /** No further round ends, and those who wait for one stop. */
    void cancel() {
        isCancelled = true;
        wakeAll();
    }

    long round() {
        return round;
    }

    private void endRoundIfComplete() {
        if (arrived >= expected && !isCancelled) {
            arrived = 0;
            round++;
            wakeAll();
        }
    }

    private void wakeAll() {
        waiters.forEach(waiter -> run.afterUnlock(() -> LockSupport.unpark(waiter)));
        waiters.clear();
    }
}
