package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * The allocator of a launch that frees nothing. Each thread bumps a pointer through a chunk of its own, and the lanes
 * of a warp that need new chunks take them with one atomic add. The host zeroes the heap.
 */
@Unchecked
public final class Heap {
    /** A thread's first chunk fits its first object, and each is twice the last, so little is ever left unused. */
    private static final int MAX_CHUNK_BYTES = 2048;

    private Heap() {}

    static Object newInstance(int typeId, long bytes) {
        return asInstance(allocate(bytes), typeId);
    }

    static Object newArray(int typeId, int length, int elementBytes) {
        return withLength(newInstance(typeId, arrayBytes(length, elementBytes)), length);
    }

    static Object copyInstance(Object original) {
        return copyFields(original, newInstance(Raw.typeId(original), instanceBytes(original)));
    }

    @AlwaysInline
    public static long allocate(long bytes) {
        long address = ThreadState.chunkCursor();
        if (address + bytes > ThreadState.chunkEnd()) {
            long chunkBytes = Math.max(bytes, ThreadState.nextChunkBytes());
            address = takeChunk(chunkBytes);
            ThreadState.chunkEnd(address + chunkBytes);
            ThreadState.nextChunkBytes(Math.min(2 * chunkBytes, MAX_CHUNK_BYTES));
        }
        ThreadState.chunkCursor(address + bytes);
        return address;
    }

    @AlwaysInline
    public static Object asInstance(long address, int typeId) {
        Object object = Raw.objectAt(address);
        Raw.store(object, Abi.HEADER_TYPE, typeId);
        return object;
    }

    @AlwaysInline
    public static Object withLength(Object array, int length) {
        Raw.store(array, Abi.ARRAY_LENGTH, length);
        return array;
    }

    @AlwaysInline
    public static long arrayBytes(int length, int elementBytes) {
        return Abi.ARRAY_DATA + (long) length * elementBytes + Abi.OBJECT_ALIGNMENT - 1 & -Abi.OBJECT_ALIGNMENT;
    }

    @AlwaysInline
    public static int instanceBytes(Object object) {
        return Raw.constantInt(Types.row(Raw.typeId(object)), Abi.ROW_SIZE);
    }

    @AlwaysInline
    public static Object copyFields(Object original, Object copy) {
        for (int offset = Abi.HEADER_BYTES, end = instanceBytes(original); offset < end; offset += Long.BYTES) {
            Raw.store(copy, offset, Raw.loadLong(original, offset));
        }
        return copy;
    }

    @NeverInline
    private static long takeChunk(long bytes) {
        long address = Raw.isGpu() && bytes <= Integer.MAX_VALUE ? takeWithWarp((int) bytes) : take(bytes);
        if (address + bytes > Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_HEAP_LIMIT)) {
            // What comes after a failure is no reason for more memory.
            Stopping.lookOutOfLine();
            Stopping.rerun(Abi.RERUN_HEAP);
        }
        return address;
    }

    @AlwaysInline
    private static long takeWithWarp(int bytes) {
        int peers = Raw.matchLanes(Raw.activeLanes(), bytes);
        int leader = Integer.numberOfTrailingZeros(peers);
        long first = Raw.lane() == leader ? take((long) bytes * Integer.bitCount(peers)) : 0;
        long low = Raw.shuffle(peers, (int) first, leader) & 0xffffffffL;
        long high = Raw.shuffle(peers, (int) (first >>> Integer.SIZE), leader);
        return (high << Integer.SIZE | low) + (long) bytes * Integer.bitCount(peers & (1 << Raw.lane()) - 1);
    }

    @AlwaysInline
    static long take(long bytes) {
        return Raw.getAndAdd(Raw.launchBlock(), Abi.LAUNCH_HEAP_CURSOR, bytes);
    }
}
