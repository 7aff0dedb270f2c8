package dev.sassafras.internal.jvm;

import java.util.concurrent.locks.Condition;

/** A point at which some of a grid's threads wait for each other, round after round. Needs the launch's lock. */
final class Meeting {
    /** Unwinds a thread whose block has been stopped. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super("The thread's block has been stopped", null, false, false);
        }
    }

    /** Completes "thread 3 waits". */
    final String description;

    private final Condition change;
    private int expected;
    private int arrived;
    private long round;
    private boolean isCancelled;

    Meeting(GridRun run, String description, int expected) {
        this.description = description;
        this.change = run.newCondition();
        this.expected = expected;
    }

    void expect(int threads) {
        expected = threads;
    }

    /** Arrives, and waits for the round to end. */
    void attend(GridThread thread) {
        long own = round;
        arrive();
        if (round == own) {
            thread.block.startAll();
            thread.awaited = this;
            thread.awaitedRound = own;
            while (round == own && !isCancelled) {
                change.awaitUninterruptibly();
            }
            thread.awaited = null;
        }
        if (round == own) {
            thread.isStopped = true;
            thread.block.stop();
            throw new Stop();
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
        change.signalAll();
    }

    long round() {
        return round;
    }

    /** Whether a thread that waits for this round has nothing to wake up to. */
    boolean holds(long awaitedRound) {
        return round == awaitedRound && !isCancelled;
    }

    private void endRoundIfComplete() {
        if (arrived >= expected && !isCancelled) {
            arrived = 0;
            round++;
            change.signalAll();
        }
    }
}
