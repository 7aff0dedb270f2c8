package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Reduces numbers on a GPU, in one pass and by the same tree as {@link ThreadReduction}.
 *
 * <p>A <i>row</i> is 32 consecutive terms, one for each lane, so that their accesses coalesce. A <i>block</i> is 32
 * rows, and a warp takes up to 32 blocks. The last of 32 neighbouring warps to finish combines their results.
 */
@Unchecked
final class WarpReduction {
    private static final int ROW = WholeWarp.SIZE;
    private static final int BLOCK = ROW * ROW;

    private WarpReduction() {}

    static void run(int kind, int thread) {
        int size = (int) PassDrivers.word(Abi.PASS_SIZE);
        int shift = (int) PassDrivers.word(Abi.PASS_TERMS_SHIFT);
        int warp = thread / ROW;
        int lane = thread & ROW - 1;
        int count = Math.min(1 << shift, size - (warp << shift));
        int first = (int) PassDrivers.word(Abi.PASS_FIRST_TERM) + (warp << shift);
        ThreadState.index(first + lane);
        int blocks = (count + BLOCK - 1) / BLOCK;
        long ownBlock = 0;
        for (int block = 0; block < blocks; block++) {
            int start = first + block * BLOCK;
            int terms = Math.min(BLOCK, count - block * BLOCK);
            long ownRow = terms == BLOCK ? wholeBlock(kind, start, lane) : partBlock(kind, start, terms, lane);
            long total = acrossLanes(kind, ownRow, (terms + ROW - 1) / ROW, lane);
            ownBlock = lane == block ? total : ownBlock;
        }
        climb(kind, acrossLanes(kind, ownBlock, blocks, lane), warp, (size - 1 >> shift) + 1, lane);
    }

    /** Gives lane r the total of row r. */
    private static long wholeBlock(int kind, int start, int lane) {
        long earlier = 0;
        long later = 0;
        for (int half = 0; half < 2; half++) {
            earlier = later;
            later = sixteenRows(kind, start + half * 16 * ROW + lane, lane);
        }
        return fold(kind, earlier, later, 16, lane);
    }

    /**
     * Written out, so that the values stay in registers. All terms are used before the first branch that follows them:
     * LLVM would otherwise sink their loads past it, and they would no longer overlap.
     */
    private static long sixteenRows(int kind, int index, int lane) {
        long r0 = Functions.term(kind, index);
        long r1 = Functions.term(kind, index + ROW);
        long r2 = Functions.term(kind, index + 2 * ROW);
        long r3 = Functions.term(kind, index + 3 * ROW);
        long r4 = Functions.term(kind, index + 4 * ROW);
        long r5 = Functions.term(kind, index + 5 * ROW);
        long r6 = Functions.term(kind, index + 6 * ROW);
        long r7 = Functions.term(kind, index + 7 * ROW);
        long r8 = Functions.term(kind, index + 8 * ROW);
        long r9 = Functions.term(kind, index + 9 * ROW);
        long r10 = Functions.term(kind, index + 10 * ROW);
        long r11 = Functions.term(kind, index + 11 * ROW);
        long r12 = Functions.term(kind, index + 12 * ROW);
        long r13 = Functions.term(kind, index + 13 * ROW);
        long r14 = Functions.term(kind, index + 14 * ROW);
        long r15 = Functions.term(kind, index + 15 * ROW);
        long two0 = trade(kind, r0, r1, 1, lane);
        long two1 = trade(kind, r2, r3, 1, lane);
        long two2 = trade(kind, r4, r5, 1, lane);
        long two3 = trade(kind, r6, r7, 1, lane);
        long two4 = trade(kind, r8, r9, 1, lane);
        long two5 = trade(kind, r10, r11, 1, lane);
        long two6 = trade(kind, r12, r13, 1, lane);
        long two7 = trade(kind, r14, r15, 1, lane);
        WholeWarp.require();
        two0 = join(kind, r0, r1, two0, 1, lane);
        two1 = join(kind, r2, r3, two1, 1, lane);
        two2 = join(kind, r4, r5, two2, 1, lane);
        two3 = join(kind, r6, r7, two3, 1, lane);
        two4 = join(kind, r8, r9, two4, 1, lane);
        two5 = join(kind, r10, r11, two5, 1, lane);
        two6 = join(kind, r12, r13, two6, 1, lane);
        two7 = join(kind, r14, r15, two7, 1, lane);
        long four0 = trade(kind, two0, two1, 2, lane);
        long four1 = trade(kind, two2, two3, 2, lane);
        long four2 = trade(kind, two4, two5, 2, lane);
        long four3 = trade(kind, two6, two7, 2, lane);
        WholeWarp.require();
        four0 = join(kind, two0, two1, four0, 2, lane);
        four1 = join(kind, two2, two3, four1, 2, lane);
        four2 = join(kind, two4, two5, four2, 2, lane);
        four3 = join(kind, two6, two7, four3, 2, lane);
        long eight0 = trade(kind, four0, four1, 4, lane);
        long eight1 = trade(kind, four2, four3, 4, lane);
        WholeWarp.require();
        eight0 = join(kind, four0, four1, eight0, 4, lane);
        eight1 = join(kind, four2, four3, eight1, 4, lane);
        return fold(kind, eight0, eight1, 8, lane);
    }

    /**
     * Takes one step up the trees of two sets of rows with one shuffle. Of two lanes that are {@code distance} apart,
     * the lower combines their values of the earlier set, and the upper those of the later.
     */
    private static long fold(int kind, long earlier, long later, int distance, int lane) {
        long traded = trade(kind, earlier, later, distance, lane);
        WholeWarp.require();
        return join(kind, earlier, later, traded, distance, lane);
    }

    private static long trade(int kind, long earlier, long later, int distance, int lane) {
        return WholeWarp.shuffleUnchecked(kind, (lane & distance) != 0 ? earlier : later, lane ^ distance);
    }

    private static long join(int kind, long earlier, long later, long traded, int distance, int lane) {
        boolean isUpper = (lane & distance) != 0;
        return Functions.combine(kind, isUpper ? traded : earlier, isUpper ? later : traded);
    }

    private static long partBlock(int kind, int start, int terms, int lane) {
        long ownRow = 0;
        for (int row = 0, rows = (terms + ROW - 1) / ROW; row < rows; row++) {
            int inRow = Math.min(ROW, terms - row * ROW);
            long term = lane < inRow ? Functions.term(kind, start + row * ROW + lane) : 0;
            long total = acrossLanes(kind, term, inRow, lane);
            ownRow = lane == row ? total : ownRow;
        }
        return ownRow;
    }

    /** Gives every lane the total of the first {@code count} lanes' values. */
    private static long acrossLanes(int kind, long value, int count, int lane) {
        for (int step = 0; step < 5 && 1 << step < count; step++) {
            int distance = 1 << step;
            long right = WholeWarp.shuffle(kind, value, lane ^ distance);
            if ((lane & 2 * distance - 1) == 0 && lane + distance < count) {
                value = Functions.combine(kind, value, right);
            }
        }
        return WholeWarp.shuffle(kind, value, 0);
    }

    /** A group of subtrees is counted under the first warp of its second one, which no other group has. */
    private static void climb(int kind, long total, int warp, int warps, int lane) {
        long totals = PassDrivers.word(Abi.PASS_SCRATCH) + (long) warps * Long.BYTES;
        int levels = (int) (PassDrivers.word(Abi.PASS_NODE_SHIFT) - PassDrivers.word(Abi.PASS_TERMS_SHIFT));
        for (int shift = 0; shift < levels && 1 << shift < warps; shift += 5) {
            int span = 1 << shift;
            int most = 1 << Math.min(5, levels - shift);
            int group = warp & -span * most;
            int members = Math.min(most, (warps - group - 1 >> shift) + 1);
            if (members > 1) {
                if (lane == 0) {
                    Raw.store(totals, (long) (warp & -span) * Long.BYTES, total);
                }
                if (!isLastOf(members, group + span, lane)) {
                    return;
                }
                long member = lane < members ? Raw.loadLong(totals, (long) (group + lane * span) * Long.BYTES) : 0;
                total = acrossLanes(kind, member, members, lane);
            }
        }
        if (lane == 0) {
            Raw.store(totals, (long) (warp & -1 << levels) * Long.BYTES, total);
            PassDrivers.giveResult(total);
        }
    }

    /** Counts this warp in under a number, and tells whether all the members have come. It then sees their totals. */
    @AlwaysInline
    static boolean isLastOf(int members, int number, int lane) {
        long arrivals = PassDrivers.word(Abi.PASS_SCRATCH) + (long) number * Long.BYTES;
        // In every lane, since a combiner may read what the terms wrote.
        Raw.fence();
        WholeWarp.require();
        long earlier = lane == 0 ? Raw.getAndAdd(arrivals, 0, 1L) : 0;
        if (WholeWarp.shuffle(Functions.INT, earlier, 0) != members - 1) {
            return false;
        }
        // The next launch finds the count at zero again.
        if (lane == 0) {
            Raw.store(arrivals, 0, 0L);
        }
        Raw.fence();
        return true;
    }
}
