package dev.sassafras.internal.jvm;

import dev.sassafras.Warp;
import dev.sassafras.internal.Grids;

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

    /** Needs the launch's lock. The exchange is complete when the round ends. */
    Exchange join(GridThread thread, String call, long value) {
        if (exchange == null || exchange.round() != meeting.round()) {
            exchange = new Exchange(call, meeting.round(), new long[Warp.SIZE], new boolean[Warp.SIZE]);
        }
        if (!exchange.call().equals(call)) {
            throw run.refuse(
                    Grids.deadlock("thread " + thread.index() + " makes another Warp call than the rest of its warp"));
        }
        exchange.values()[thread.lane()] = value;
        exchange.present()[thread.lane()] = true;
        meeting.attend(thread);
        return exchange;
    }
}
