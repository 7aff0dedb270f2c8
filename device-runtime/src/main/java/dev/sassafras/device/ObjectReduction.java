package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Reduces objects on a GPU, in rows and blocks as {@link WarpReduction} does numbers.
 *
 * <p>On every path a value is used once: it is kept or traded, never both. So the optimiser can pass a record's fields in
 * its place, and allocate only what a warp hands to the next.
 */
@Unchecked
final class ObjectReduction {
    private static final int ROW = WholeWarp.SIZE;
    private static final int BLOCK = ROW * ROW;

    private ObjectReduction() {}

    /** The operands of one step up the trees of two sets of rows. It never leaves the registers. */
    private static final class Step {
        private final Object kept;
        private final Object received;

        private Step(Object kept, Object received) {
            this.kept = kept;
            this.received = received;
        }

        /** Of two lanes that are {@code distance} apart, the lower gets both values of the earlier set. */
        @AlwaysInline
        static Step of(Object earlier, Object later, int distance, int lane) {
            Object kept = earlier;
            Object sent = later;
            if ((lane & distance) != 0) {
                kept = later;
                sent = earlier;
            }
            Object received = Raw.trade(sent, distance);
            return new Step(kept, received);
        }

        /** Only after {@link WholeWarp#require}. */
        @AlwaysInline
        Object combine(int kind, int distance, int lane) {
            Object left = kept;
            Object right = received;
            if ((lane & distance) != 0) {
                left = right;
                right = kept;
            }
            return Functions.combineObjects(kind, left, right);
        }
    }

    static void run(int kind, int thread) {
        int size = (int) PassDrivers.word(Abi.PASS_SIZE);
        int shift = (int) PassDrivers.word(Abi.PASS_TERMS_SHIFT);
        int warp = thread / ROW;
        int lane = thread & ROW - 1;
        int count = Math.min(1 << shift, size - (warp << shift));
        int first = (int) PassDrivers.word(Abi.PASS_FIRST_TERM) + (warp << shift);
        ThreadState.index(first + lane);
        int blocks = (count + BLOCK - 1) / BLOCK;
        Object ownBlock = null;
        for (int block = 0; block < blocks; block++) {
            int start = first + block * BLOCK;
            int terms = Math.min(BLOCK, count - block * BLOCK);
            Object total = terms == BLOCK ? wholeBlock(kind, start, lane) : partBlock(kind, start, terms, lane);
            total = fromFirstLane(total, block);
            ownBlock = lane == block ? total : ownBlock;
        }
        Object total = acrossLanes(kind, ownBlock, blocks, lane);
        if (lane == 0) {
            Raw.handOver(totals(size, shift), (long) warp * Long.BYTES, total);
        }
        climb(kind, warp, first, lane);
    }

    /**
     * Gives lane 0 the total. A lane takes four neighbouring terms of each 128, since a trade costs several times a step
     * within a lane, and the cache joins their accesses. After the folds, a lane's low three bits say which 128 it has a part of.
     */
    private static Object wholeBlock(int kind, int start, int lane) {
        Object earlier = null;
        Object later = null;
        for (int half = 0; half < 2; half++) {
            earlier = later;
            later = halfBlock(kind, start + half * BLOCK / 2 + 4 * lane, lane);
        }
        Object value = fold(kind, earlier, later, 4, lane);
        value = toLowerLane(kind, value, 8, (lane & 8) == 0, lane);
        value = toLowerLane(kind, value, 16, lane < 8, lane);
        value = toLowerLane(kind, value, 1, (lane & ~6) == 0, lane);
        value = toLowerLane(kind, value, 2, (lane & ~4) == 0, lane);
        return toLowerLane(kind, value, 4, lane == 0, lane);
    }

    /** All terms come first, so that their loads overlap. */
    private static Object halfBlock(int kind, int index, int lane) {
        Object a0 = Functions.objectTerm(kind, index);
        Object a1 = Functions.objectTerm(kind, index + 1);
        Object a2 = Functions.objectTerm(kind, index + 2);
        Object a3 = Functions.objectTerm(kind, index + 3);
        Object b0 = Functions.objectTerm(kind, index + 4 * ROW);
        Object b1 = Functions.objectTerm(kind, index + 4 * ROW + 1);
        Object b2 = Functions.objectTerm(kind, index + 4 * ROW + 2);
        Object b3 = Functions.objectTerm(kind, index + 4 * ROW + 3);
        Object c0 = Functions.objectTerm(kind, index + 8 * ROW);
        Object c1 = Functions.objectTerm(kind, index + 8 * ROW + 1);
        Object c2 = Functions.objectTerm(kind, index + 8 * ROW + 2);
        Object c3 = Functions.objectTerm(kind, index + 8 * ROW + 3);
        Object d0 = Functions.objectTerm(kind, index + 12 * ROW);
        Object d1 = Functions.objectTerm(kind, index + 12 * ROW + 1);
        Object d2 = Functions.objectTerm(kind, index + 12 * ROW + 2);
        Object d3 = Functions.objectTerm(kind, index + 12 * ROW + 3);

        Step earlier = Step.of(four(kind, a0, a1, a2, a3), four(kind, b0, b1, b2, b3), 1, lane);
        Step later = Step.of(four(kind, c0, c1, c2, c3), four(kind, d0, d1, d2, d3), 1, lane);
        WholeWarp.require();
        return fold(kind, earlier.combine(kind, 1, lane), later.combine(kind, 1, lane), 2, lane);
    }

    @AlwaysInline
    private static Object four(int kind, Object first, Object second, Object third, Object fourth) {
        Object left = Functions.combineObjects(kind, first, second);
        return Functions.combineObjects(kind, left, Functions.combineObjects(kind, third, fourth));
    }

    @AlwaysInline
    private static Object fold(int kind, Object earlier, Object later, int distance, int lane) {
        Step step = Step.of(earlier, later, distance, lane);
        WholeWarp.require();
        return step.combine(kind, distance, lane);
    }

    private static Object partBlock(int kind, int start, int terms, int lane) {
        Object ownRow = null;
        for (int row = 0, rows = (terms + ROW - 1) / ROW; row < rows; row++) {
            int inRow = Math.min(ROW, terms - row * ROW);
            Object term = lane < inRow ? Functions.objectTerm(kind, start + row * ROW + lane) : null;
            Object total = fromFirstLane(acrossLanes(kind, term, inRow, lane), row);
            ownRow = lane == row ? total : ownRow;
        }
        return acrossLanes(kind, ownRow, (terms + ROW - 1) / ROW, lane);
    }

    /** Gives lane 0 the total of the first {@code count} lanes' values. */
    @AlwaysInline
    private static Object acrossLanes(int kind, Object own, int count, int lane) {
        Object value = own;
        for (int level = 0; level < Abi.WARP_SHIFT && 1 << level < count; level++) {
            int distance = 1 << level;
            value = toLowerLane(kind, value, distance, (lane & 2 * distance - 1) == 0 && lane + distance < count, lane);
        }
        return value;
    }

    @AlwaysInline
    private static Object toLowerLane(int kind, Object value, int distance, boolean combines, int lane) {
        Step step = Step.of(value, null, distance, lane);
        WholeWarp.require();
        return combines ? Functions.combineObjects(kind, step.kept, step.received) : step.kept;
    }

    @AlwaysInline
    private static Object fromFirstLane(Object value, int toLane) {
        Object received = Raw.trade(value, toLane);
        WholeWarp.require();
        return received;
    }

    /** As {@link WarpReduction}'s. A total is taken out of its word when it is used, so those that are left are alive. */
    private static void climb(int kind, int warp, int first, int lane) {
        int size = (int) PassDrivers.word(Abi.PASS_SIZE);
        int termsShift = (int) PassDrivers.word(Abi.PASS_TERMS_SHIFT);
        int nodeShift = (int) PassDrivers.word(Abi.PASS_NODE_SHIFT);
        int warps = (size - 1 >> termsShift) + 1;
        int levels = nodeShift - termsShift;
        long totals = totals(size, termsShift);
        for (int shift = 0; shift < levels && 1 << shift < warps; shift += Abi.WARP_SHIFT) {
            int span = 1 << shift;
            int most = 1 << Math.min(Abi.WARP_SHIFT, levels - shift);
            int group = warp & -span * most;
            int members = Math.min(most, (warps - group - 1 >> shift) + 1);
            if (members > 1) {
                if (!WarpReduction.isLastOf(members, group + span, lane)) {
                    return;
                }
                long own = (long) (group + lane * span) * Long.BYTES;
                Object member = null;
                if (lane < members) {
                    member = Raw.loadHandedOver(totals, own);
                    Raw.store(totals, own, 0L);
                }
                Object total = acrossLanes(kind, member, members, lane);
                if (lane == 0) {
                    Raw.handOver(totals, own, total);
                }
            }
        }
        if (lane == 0) {
            Object total = Raw.loadHandedOver(totals, (long) (warp & -1 << levels) * Long.BYTES);
            ((Object[]) Raw.results())[first >>> nodeShift] = total;
        }
    }

    @AlwaysInline
    private static long totals(int size, int shift) {
        return PassDrivers.word(Abi.PASS_SCRATCH) + ((size - 1 >> shift) + 1L) * Long.BYTES;
    }
}
