package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Reduces in one pass, with a stretch of terms for each thread. Of two neighbours, the later to finish combines both.
 *
 * <p>The tree is the same however the work is shared out: each node covers the indices from a multiple of a power of
 * two up to the next, and a node whose right half lies beyond the range is its left half.
 */
@Unchecked
final class ThreadReduction {
    private static final int LEAF = 8;

    private ThreadReduction() {}

    static void run(int kind, int thread) {
        int size = (int) PassDrivers.word(Abi.PASS_SIZE);
        int shift = (int) PassDrivers.word(Abi.PASS_TERMS_SHIFT);
        int threads = (size - 1 >> shift) + 1;
        long arrivals = PassDrivers.word(Abi.PASS_SCRATCH);
        long stacks = arrivals + (long) threads * Long.BYTES;
        long stackBytes = (shift + 1L) * Long.BYTES;
        int count = Math.min(1 << shift, size - (thread << shift));
        int first = (int) PassDrivers.word(Abi.PASS_FIRST_TERM) + (thread << shift);
        ThreadState.index(first);
        if ((kind & Functions.COLLECTING) != 0) {
            Raw.handOver(stacks, thread * stackBytes, Functions.collect(kind, first, count));
        } else {
            reduceStretch(kind, stacks + thread * stackBytes, first, count);
        }
        int nodeShift = (int) PassDrivers.word(Abi.PASS_NODE_SHIFT);
        int levels = nodeShift - shift;
        for (int span = 1; span < threads && span >>> levels == 0; span *= 2) {
            int left = thread & -2 * span;
            int right = left + span;
            if (right < threads) {
                Raw.fence();
                if (Raw.getAndAdd(arrivals, (long) right * Long.BYTES, 1) == 0) {
                    return;
                }
                Raw.fence();
                combine(kind, stacks + left * stackBytes, stacks + right * stackBytes);
            }
        }
        long total = (thread & -1 << levels) * stackBytes;
        if (hasObjects(kind)) {
            ((Object[]) Raw.results())[first >>> nodeShift] = Raw.loadHandedOver(stacks, total);
        } else {
            PassDrivers.giveResult(Raw.loadLong(stacks, total));
        }
    }

    /** The stack holds a subtree for each set bit of the number of terms that are done; at the end, their total. */
    private static void reduceStretch(int kind, long stack, int first, int count) {
        long top = stack - Long.BYTES;
        for (int done = 0; done < count; ) {
            top += Long.BYTES;
            int span = 1;
            if (count - done < LEAF) {
                storeTerm(kind, top, first + done);
            } else {
                storeLeaf(kind, top, first + done);
                span = LEAF;
            }
            done += span;
            for (; top != stack && ((done & span) == 0 || done == count); span *= 2, top -= Long.BYTES) {
                combine(kind, top - Long.BYTES, top);
            }
        }
    }

    private static void storeTerm(int kind, long address, int index) {
        if (hasObjects(kind)) {
            Raw.handOver(address, 0, Functions.objectTerm(kind, index));
        } else {
            Raw.store(address, 0, Functions.term(kind, index));
        }
    }

    private static void storeLeaf(int kind, long address, int first) {
        if (hasObjects(kind)) {
            Raw.handOver(address, 0, objectLeaf(kind, first));
        } else {
            Raw.store(address, 0, leaf(kind, first));
        }
    }

    /** A small record stays in registers up to here. */
    private static Object objectLeaf(int kind, int first) {
        Object earlier = null;
        Object later = null;
        for (int half = 0; half < 2; half++) {
            earlier = later;
            Object two = objectPair(kind, first + 4 * half);
            later = Functions.combineObjects(kind, two, objectPair(kind, first + 4 * half + 2));
        }
        return Functions.combineObjects(kind, earlier, later);
    }

    private static Object objectPair(int kind, int first) {
        return Functions.combineObjects(kind, Functions.objectTerm(kind, first), Functions.objectTerm(kind, first + 1));
    }

    private static long leaf(int kind, int first) {
        long firstFour = Functions.combine(kind, pair(kind, first), pair(kind, first + 2));
        return Functions.combine(
                kind, firstFour, Functions.combine(kind, pair(kind, first + 4), pair(kind, first + 6)));
    }

    private static long pair(int kind, int first) {
        return Functions.combine(kind, Functions.term(kind, first), Functions.term(kind, first + 1));
    }

    /** Combines the values at two addresses into the first. */
    private static void combine(int kind, long left, long right) {
        if (hasObjects(kind)) {
            Raw.handOver(
                    left, 0, Functions.combineObjects(kind, Raw.loadHandedOver(left, 0), Raw.loadHandedOver(right, 0)));
        } else {
            Raw.store(left, 0, Functions.combine(kind, Raw.loadLong(left, 0), Raw.loadLong(right, 0)));
        }
    }

    private static boolean hasObjects(int kind) {
        return (kind & Functions.TYPE_MASK) == Functions.OBJECT;
    }
}
