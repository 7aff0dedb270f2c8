package dev.sassafras.device.collector;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.ThreadState;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** The words on a thread's stack that its allocator works with, and those that the host wrote for all threads. */
@Unchecked
final class Worker {
    /** The hole that it allocates in. Private objects that are not marked as occupied all lie below the cursor. */
    static final int CURSOR = 0;

    static final int HOLE_END = 8;
    /** The end of the last object that was placed beyond the cursor, or 0. */
    static final int FAR_CURSOR = 16;
    /** No private object is marked from here on. */
    static final int MARKS_END = 24;
    /** This and the next three are as in the arena's record. No private object lies below the floor. */
    static final int FLOOR = 32;

    static final int TOUCHED = 40;
    static final int CAPACITY = 48;
    static final int BUDGET = 56;
    /** The sum of its objects' sizes: now, when the index began, and when it last collected. */
    static final int ALLOCATED = 64;

    static final int ALLOCATED_BEFORE_INDEX = 72;
    static final int ALLOCATED_BEFORE_COLLECTION = 80;
    /** How many bytes this index has published. */
    static final int PUBLISHED = 88;
    /** The most that it has found alive in this index, with the request that made it look; 0 if it has not looked. */
    static final int INDEX_NEED = 96;
    /** The same over all its indices, with what they published. One that never collected counts with all it made. */
    static final int NEED = 104;
    /** The owner's word of the monitors that it holds, while {@link Tracer} uses their headers. */
    static final int LOCK_OWNER = 112;
    /** The address of its arena's record. */
    static final int RECORD = 120;
    /** How many lanes of its warp still take indices. */
    static final int LANES = 128;
    /** On the processor: the indices that it has taken and not begun. */
    static final int NEXT_INDEX = 136;

    static final int INDICES_END = 144;
    /** The offset of the end of the segments. */
    static final int SEGMENTS_END = 152;
    /** The start and end of its arena, then of each part that it has taken from the reserve. They ascend. */
    static final int SEGMENTS = 160;

    static final int SEGMENT_BYTES = 16;

    private Worker() {}

    @AlwaysInline
    static long get(long worker, long word) {
        return Raw.loadLocal(worker, word);
    }

    @AlwaysInline
    static void set(long worker, long word, long value) {
        Raw.storeLocal(worker, word, value);
    }

    /** Whether the launch collects, for a thread that has begun. */
    @AlwaysInline
    static boolean exists() {
        return Raw.isGpu() ? Raw.isLoadedToCollect() : ThreadState.worker() != 0;
    }

    /** The address of the COLLECTOR_ words, or 0. */
    @AlwaysInline
    static long collector() {
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_COLLECTOR);
    }

    /** One of those that no thread writes. */
    @AlwaysInline
    static long setting(int word) {
        return Raw.constantLong(collector(), word);
    }
}
