package dev.sassafras.internal.jvm;

import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.Warp;
import dev.sassafras.internal.Grids;
import dev.sassafras.internal.context.GridPlace;
import dev.sassafras.internal.jni.Abi;

/** One thread of a grid on the {@code jvm} device. */
final class GridThread implements GridPlace {
    final Block block;
    /** Its linear place in the block. */
    final int place;

    final Thread carrier = Thread.currentThread();
    /** What it last waited for, or null. This and the field below change under the launch's lock. */
    Meeting.Round awaited;
    /** Its block has been stopped, so whatever it throws from now on is no failure. */
    boolean isStopped;

    private Lanes.Exchange exchange;

    GridThread(Block block, int place) {
        this.block = block;
        this.place = place;
    }

    Grid grid() {
        return block.run.grid;
    }

    @Override
    public Kernel kernel() {
        return block.run.kernel;
    }

    @Override
    public int threadIndex(int axis) {
        return coordinate(place, grid().threadsX(), grid().threadsY(), axis);
    }

    @Override
    public int blockIndex(int axis) {
        return coordinate(block.number, grid().blocksX(), grid().blocksY(), axis);
    }

    @Override
    public int threads(int axis) {
        return axis == 0 ? grid().threadsX() : axis == 1 ? grid().threadsY() : grid().threadsZ();
    }

    @Override
    public int blocks(int axis) {
        return axis == 0 ? grid().blocksX() : axis == 1 ? grid().blocksY() : grid().blocksZ();
    }

    @Override
    public int lane() {
        return place % Warp.SIZE;
    }

    @Override
    public void barrier() {
        meet(() -> block.barrier.attend(this));
    }

    @Override
    public void gridBarrier() {
        meet(() -> block.run.attendGridBarrier(this));
    }

    @Override
    public void arrive(int barrier, int threads, boolean waits) {
        if (barrier < 0 || barrier >= Abi.NAMED_BARRIERS || threads < 1 || threads > Grids.blockSize(grid())) {
            throw new IllegalArgumentException(
                    "A named barrier has a number from 0 to 15, and from 1 to all of the block's threads");
        }
        if (waits) {
            meet(() -> block.named(barrier, threads).attend(this));
        } else {
            block.run.locked(() -> block.named(barrier, threads).arrive());
        }
    }

    @Override
    public int ballot(boolean vote) {
        long[] votes = exchange("ballot", vote ? 1 : 0).values();
        int bits = 0;
        for (int lane = 0; lane < Warp.SIZE; lane++) {
            bits |= (int) votes[lane] << lane;
        }
        return bits;
    }

    @Override
    public long shuffle(String call, long value, int source) {
        Lanes.Exchange exchange = exchange(call, value);
        return source >= 0 && source < Warp.SIZE && exchange.present()[source] ? exchange.values()[source] : value;
    }

    @Override
    public <T> T sharedArray(Class<T> type, int elementBytes, int length) {
        return type.cast(block.sharedArrays.get(type.getComponentType(), elementBytes, length));
    }

    int index() {
        return block.number * Grids.blockSize(grid()) + place;
    }

    boolean isWaiting() {
        return awaited != null && awaited.isPending();
    }

    private Lanes.Exchange exchange(String call, long value) {
        meet(() -> exchange = block.warpOf(this).join(this, call, value));
        return exchange;
    }

    /** Attends a meeting, and waits with no lock held. */
    private void meet(Runnable attend) {
        block.run.locked(attend);
        boolean wasInterrupted = false;
        while (awaited.isPending()) {
            block.run.park(this);
            wasInterrupted |= Thread.interrupted();
        }
        if (wasInterrupted) {
            carrier.interrupt();
        }
        if (!awaited.hasEnded()) {
            block.run.locked(() -> {
                isStopped = true;
                block.stop();
            });
            throw new Meeting.Stop();
        }
    }

    private static int coordinate(int linear, int width, int height, int axis) {
        return axis == 0 ? linear % width : axis == 1 ? linear / width % height : linear / width / height;
    }
}
