package dev.sassafras.internal.jvm;

import dev.sassafras.Warp;

/** The threads of one warp. */
final class Lanes {
    /** What the lanes brought to one call. */
    record Exchange(String call, long round, long[] values, boolean[] present) {}

    final Meeting meeting;

    private final GridRun run;
    private Exchange exchange;

    Lanes(GridRun run, int count) {
        this.run = run;
        this.meeting = new Meeting(run, "in a Warp call", count);
    }

    Exchange exchange(GridThread thread, String call, long value) {
        run.lock.lock();
        try {
            if (exchange == null || exchange.round() != meeting.round()) {
                exchange = new Exchange(call, meeting.round(), new long[Warp.SIZE], new boolean[Warp.SIZE]);
            }
            Exchange joined = exchange;
            if (!joined.call().equals(call)) {
                throw run.refuse(Deadlocks.report(
                        "thread " + thread.index() + " makes another Warp call than the rest of its warp"));
            }
            joined.values()[thread.lane()] = value;
            joined.present()[thread.lane()] = true;
            meeting.attend(thread);
            return joined;
        } finally {
            run.lock.unlock();
        }
    }
}
