package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Zeroed words on the heap, for a kernel that allocates objects too. The lanes of a warp that ask together get
 * interleaved words, so when they go on to do the same, their accesses coalesce.
 *
 * <p>Where garbage is collected, each lane gets an array instead. Nothing refers to that, so the words last only until
 * the thread's next allocation.
 */
@Unchecked
public final class Scratch {
    private static final int CACHE_LINE = 128;

    private Scratch() {}

    /** The lanes that want as many words now. All of them must go on to {@link #take}. */
    public static int peers(int words) {
        return Raw.isGpu() && !isCollected() ? Raw.matchLanes(Raw.activeLanes(), words) : 1;
    }

    /** The bytes from one of a lane's words to its next. */
    public static int stride(int peers) {
        return Integer.bitCount(peers) * Long.BYTES;
    }

    /** The address of this lane's first word. */
    public static long take(int peers, int words) {
        if (isCollected()) {
            return Raw.addressOf(new long[words]) + Abi.ARRAY_DATA;
        }
        long bytes = (long) words * stride(peers) + CACHE_LINE;
        int lane = Raw.isGpu() ? Raw.lane() : 0;
        int leader = Integer.numberOfTrailingZeros(peers);
        long start = lane == leader ? Heap.take(bytes) : 0;
        if (Raw.isGpu()) {
            long low = Raw.shuffle(peers, (int) start, leader) & 0xffffffffL;
            start = (long) Raw.shuffle(peers, (int) (start >>> Integer.SIZE), leader) << Integer.SIZE | low;
        }
        if (start + bytes > Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_HEAP_LIMIT)) {
            Stopping.rerun(Abi.RERUN_HEAP);
        }
        return (start + CACHE_LINE - 1 & -CACHE_LINE) + stride(peers & (1 << lane) - 1);
    }

    private static boolean isCollected() {
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_COLLECTOR) != 0;
    }
}
