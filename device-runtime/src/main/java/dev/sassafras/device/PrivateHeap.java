package dev.sassafras.device;

import dev.sassafras.device.collector.Mutator;
import dev.sassafras.internal.jni.Abi;

/**
 * The objects that only their index can reach lie on its thread's stack, as far as the launch gives room there. A GPU
 * interleaves its lanes' stacks, so lanes that allocate in step coalesce their accesses; and the next index finds the
 * same memory in the cache. What does not fit goes to the heap. A launch that collects gives no room.
 */
@Unchecked
final class PrivateHeap {
    private PrivateHeap() {}

    @AlwaysInline
    static int bytes() {
        return Raw.constantInt(Raw.launchBlock(), Abi.LAUNCH_PRIVATE_BYTES);
    }

    @AlwaysInline
    static void begin(long start) {
        ThreadState.privateCursor(start);
        ThreadState.privateEnd(start + bytes());
    }

    /** False in a kernel that has no such heap. */
    @AlwaysInline
    static boolean holds(Object object) {
        return ThreadState.privateEnd() - 1 - Raw.addressOf(object) + Long.MIN_VALUE < bytes() + Long.MIN_VALUE;
    }

    /** Tells the host how much the index has wanted. */
    @AlwaysInline
    static void end() {
        long excess = ThreadState.privateCursor() - ThreadState.privateEnd();
        long used = bytes() + Math.min(excess, 0);
        if (used != 0) {
            Raw.getAndAdd(Raw.launchBlock(), Abi.LAUNCH_PRIVATE_USED, used);
        }
        if (excess > 0 && excess > Raw.loadLong(Raw.launchBlock(), Abi.LAUNCH_PRIVATE_EXCESS)) {
            Raw.getAndMax(Raw.launchBlock(), Abi.LAUNCH_PRIVATE_EXCESS, excess);
        }
    }

    static Object newInstance(int typeId, long request, long roots) {
        long bytes = request & Mutator.SIZE_MASK;
        long address = take(bytes);
        return address != 0 ? zeroed(address, bytes, typeId) : Mutator.newInstance(typeId, request, roots);
    }

    /** The request is for one element. */
    static Object newArray(int typeId, int length, long request, long roots) {
        long bytes = Heap.arrayBytes(length, (int) request);
        long address = bytes <= Abi.MAX_PRIVATE_BYTES ? take(bytes) : 0;
        return address != 0
                ? Heap.withLength(zeroed(address, bytes, typeId), length)
                : Mutator.newArray(typeId, length, request, roots);
    }

    /** Returns 0 if there is no room. The cursor moves all the same, to count what is wanted. */
    @AlwaysInline
    static long take(long bytes) {
        if (Raw.isGpu() && Raw.isLoadedToCollect()) {
            return 0;
        }
        long address = ThreadState.privateCursor();
        if (Raw.isGpu() && address < ThreadState.privateEnd()) {
            address = inStep(address);
        }
        ThreadState.privateCursor(address + bytes);
        return address + bytes <= ThreadState.privateEnd() ? address : 0;
    }

    /** The highest cursor among the lanes that are here, so that their objects lie side by side again. */
    @AlwaysInline
    private static long inStep(long cursor) {
        int lanes = Raw.activeLanes();
        int own = (int) (cursor - ThreadState.privateEnd());
        int highest;
        int higher = lanes;
        do {
            highest = Raw.shuffle(lanes, own, Integer.numberOfTrailingZeros(higher));
            int alike = Raw.matchLanes(lanes, own > highest ? 1 : 0);
            higher = own > highest ? alike : lanes & ~alike;
        } while (higher != 0);
        return cursor + (highest - own);
    }

    @AlwaysInline
    private static Object zeroed(long address, long bytes, int typeId) {
        Object object = Raw.objectAt(address);
        Raw.store(object, Abi.HEADER_TYPE, typeId & 0xffffffffL);
        // Nothing reads the rest of the header, which is for monitors and the collector.
        for (long offset = Abi.HEADER_BYTES; offset < bytes; offset += Long.BYTES) {
            Raw.store(object, offset, 0L);
        }
        return object;
    }
}
