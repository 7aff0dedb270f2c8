package dev.sassafras.device.collector;

import static dev.sassafras.device.collector.Worker.get;
import static dev.sassafras.device.collector.Worker.set;
import static dev.sassafras.device.collector.Worker.setting;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Stopping;
import dev.sassafras.device.ThreadState;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/**
 * Which index has which arena. There are only as many as have room, so a thread with an arena takes one index after
 * another. The threads of a grid are their indices, and wait for their turn at an arena instead.
 */
@Unchecked
final class Shifts {

    private Shifts() {}

    /** Returns whether the thread is to take indices, rather than run its own. */
    @AlwaysInline
    static boolean begin(long frame, int thread) {
        if (!collects()) {
            return false;
        }
        ThreadState.worker(frame);
        open(frame, thread);
        return true;
    }

    /**
     * Ends the last index and returns another, or -1. A warp takes consecutive ones together, as a launch would give
     * them, and a thread of the processor takes some to run in turn. They go out in ascending order, so after a failure
     * all that could win over it have been taken.
     */
    @NeverInline
    static int nextIndex(long worker) {
        Arena.endIndex(worker);
        if (!Raw.isGpu() && get(worker, Worker.NEXT_INDEX) < get(worker, Worker.INDICES_END)) {
            set(worker, Worker.NEXT_INDEX, get(worker, Worker.NEXT_INDEX) + 1);
            return (int) get(worker, Worker.NEXT_INDEX) - 1;
        }
        long collector = Worker.collector();
        int lanes = (int) get(worker, Worker.LANES);
        int lane = Raw.isGpu() ? Raw.lane() : 0;
        int mask = -1 >>> -lanes;
        boolean goesOn = get(worker, Worker.BUDGET) >= 0 & Raw.loadIntRelaxed(Raw.launchBlock(), Abi.LAUNCH_STOP) == -1;
        if (Raw.isGpu()) {
            goesOn &= Raw.matchLanes(mask, goesOn ? 1 : 0) == mask;
        }
        if (goesOn) {
            long size = setting(Abi.COLLECTOR_WIDTH) * setting(Abi.COLLECTOR_HEIGHT);
            int first = lane == 0 ? (int) Math.min(Raw.getAndAdd(collector, Abi.COLLECTOR_NEXT_INDEX, lanes), size) : 0;
            if (Raw.isGpu()) {
                first = Raw.shuffle(mask, first, 0);
            }
            int left = (int) size - first;
            set(worker, Worker.LANES, Math.min(lanes, left));
            if (!Raw.isGpu()) {
                set(worker, Worker.NEXT_INDEX, first + 1L);
                set(worker, Worker.INDICES_END, first + Math.min(lanes, left));
            }
            if (lane < left) {
                return first + lane;
            }
        }
        close(worker);
        return -1;
    }

    @AlwaysInline
    static int width() {
        return (int) setting(Abi.COLLECTOR_WIDTH);
    }

    @AlwaysInline
    static int height() {
        return (int) setting(Abi.COLLECTOR_HEIGHT);
    }

    /**
     * Whole blocks have arenas at once, and blocks start in ascending order, so the one that is waited for is running.
     */
    @AlwaysInline
    static void joinInGrid(long frame, int index) {
        if (collects()) {
            int arenas = (int) setting(Abi.COLLECTOR_ARENA_COUNT);
            ThreadState.index(index);
            while (Raw.loadIntRelaxed(record(index % arenas), Abi.ARENA_TURN) != index / arenas) {
                Raw.pause();
                Stopping.poll(Abi.WARP_SIZE);
            }
            Raw.fence();
            begin(frame, index % arenas);
        }
    }

    @AlwaysInline
    static void leaveInGrid() {
        if (Worker.exists()) {
            passOn(ThreadState.worker());
        }
    }

    @AlwaysInline
    private static boolean collects() {
        return Raw.isGpu() ? Raw.isLoadedToCollect() : Worker.collector() != 0;
    }

    @NeverInline
    private static void passOn(long worker) {
        Arena.endIndex(worker);
        close(worker);
        long record = get(worker, Worker.RECORD);
        Raw.fence();
        Raw.storeRelaxed(record, Abi.ARENA_TURN, Raw.loadInt(record, Abi.ARENA_TURN) + 1);
    }

    @AlwaysInline
    private static long record(int arena) {
        return setting(Abi.COLLECTOR_ARENAS) + (long) arena * Abi.ARENA_BYTES;
    }

    @NeverInline
    private static void open(long worker, int arena) {
        long record = record(arena);
        for (int word = 0; word < Worker.SEGMENTS; word += Long.BYTES) {
            set(worker, word, 0);
        }
        set(worker, Worker.RECORD, record);
        set(worker, Worker.SEGMENTS, Raw.loadLong(record, Abi.ARENA_START));
        set(worker, Worker.SEGMENTS + Long.BYTES, Raw.loadLong(record, Abi.ARENA_END));
        set(worker, Worker.SEGMENTS_END, Worker.SEGMENTS + Worker.SEGMENT_BYTES);
        set(worker, Worker.CAPACITY, Raw.loadLong(record, Abi.ARENA_CAPACITY));
        set(worker, Worker.TOUCHED, Raw.loadLong(record, Abi.ARENA_TOUCHED));
        set(worker, Worker.BUDGET, Raw.loadLong(record, Abi.ARENA_BUDGET));
        set(worker, Worker.FLOOR, Raw.loadLong(record, Abi.ARENA_FLOOR));
        set(worker, Worker.MARKS_END, Raw.loadLong(record, Abi.ARENA_DEAD_END));
        long fromWarpOn = setting(Abi.COLLECTOR_ARENA_COUNT) - (arena & -Abi.WARP_SIZE);
        set(worker, Worker.LANES, Raw.isGpu() ? Math.min(Abi.WARP_SIZE, fromWarpOn) : setting(Abi.COLLECTOR_BATCH));
        set(worker, Worker.CURSOR, get(worker, Worker.FLOOR));
    }

    /** What the thread took from the reserve stays unused until the next wave. */
    @AlwaysInline
    private static void close(long worker) {
        long collector = Worker.collector();
        long record = get(worker, Worker.RECORD);
        long end = get(worker, Worker.SEGMENTS + Long.BYTES);
        long touched = Math.min(get(worker, Worker.TOUCHED), end);
        Raw.getAndAdd(collector, Abi.COLLECTOR_TOUCHED, touched - Raw.loadLong(record, Abi.ARENA_TOUCHED));
        Raw.getAndAdd(collector, Abi.COLLECTOR_ALLOCATED, get(worker, Worker.ALLOCATED));
        Raw.getAndMax(collector, Abi.COLLECTOR_NEED, get(worker, Worker.NEED));
        Raw.store(record, Abi.ARENA_TOUCHED, touched);
        Raw.store(record, Abi.ARENA_DEAD_END, 0L);
        Raw.store(record, Abi.ARENA_FLOOR, Math.min(get(worker, Worker.FLOOR), end));
        Raw.store(record, Abi.ARENA_BUDGET, get(worker, Worker.BUDGET));
    }
}
