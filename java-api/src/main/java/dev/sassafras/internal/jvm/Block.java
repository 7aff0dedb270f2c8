package dev.sassafras.internal.jvm;

import dev.sassafras.Warp;
import dev.sassafras.internal.Grids;
import dev.sassafras.internal.jni.Abi;

/**
 * One block on the {@code jvm} device. Its threads run one after another until one of them waits or takes long; then
 * each of the rest gets a Java thread. It needs the launch's lock.
 */
final class Block {
    final GridRun run;
    final int number;
    final Meeting barrier;
    final SharedArrays sharedArrays;

    private final int size;
    private final Lanes[] warps;
    private final Meeting[] named = new Meeting[Abi.NAMED_BARRIERS];
    private int started;
    private int startedAtLastLook = -1;
    private int ended;
    private boolean isSpread;
    private boolean isStopped;

    Block(GridRun run, int number) {
        this.run = run;
        this.number = number;
        this.size = Grids.blockSize(run.grid);
        this.barrier = new Meeting(run, "at a barrier", size);
        this.sharedArrays = new SharedArrays(run);
        this.warps = new Lanes[(size + Warp.SIZE - 1) / Warp.SIZE];
        for (int warp = 0; warp < warps.length; warp++) {
            warps[warp] = new Lanes(run, Math.min(Warp.SIZE, size - warp * Warp.SIZE));
        }
    }

    /** Begins the next thread on the caller's Java thread, or returns null if all have begun. */
    GridThread startNext() {
        return started < size ? new GridThread(this, started++) : null;
    }

    void startAll() {
        if (!isSpread) {
            isSpread = true;
            for (int thread = started; thread < size; thread++) {
                run.addCarrier(this);
            }
        }
    }

    /** The running thread may be spinning until one of the others does something. */
    void startAllIfStalled() {
        if (started == startedAtLastLook) {
            startAll();
        }
        startedAtLastLook = started;
    }

    /** The index of its first thread that has not begun, if there is one. */
    int nextIndex() {
        return started < size ? number * size + started : Integer.MAX_VALUE;
    }

    /** Returns whether it was the last. */
    boolean end(GridThread thread) {
        barrier.leave();
        warpOf(thread).meeting.leave();
        return ++ended == size;
    }

    Lanes warpOf(GridThread thread) {
        return warps[thread.place / Warp.SIZE];
    }

    /** Its threads stop at their next barrier. */
    void stop() {
        if (!isStopped) {
            isStopped = true;
            barrier.cancel();
            for (Meeting meeting : named) {
                if (meeting != null) {
                    meeting.cancel();
                }
            }
        }
    }

    /** Its threads stop wherever they wait. */
    void dismiss() {
        stop();
        for (Lanes warp : warps) {
            warp.meeting.cancel();
        }
    }

    Meeting named(int barrierNumber, int threads) {
        if (named[barrierNumber] == null) {
            named[barrierNumber] = new Meeting(run, "at named barrier " + barrierNumber, threads);
            if (isStopped) {
                named[barrierNumber].cancel();
            }
        }
        named[barrierNumber].expect(threads);
        return named[barrierNumber];
    }
}
