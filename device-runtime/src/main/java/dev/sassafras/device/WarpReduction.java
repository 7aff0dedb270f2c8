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
        int first = warp << shift;
        int count = Math.min(1 << shift, size - first);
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
        long waitingEight = 0;
        long waitingSixteen = 0;
        long rows = 0;
        for (int quarter = 0; quarter < 4; quarter++) {
            rows = eightRows(kind, start + quarter * 8 * ROW + lane, lane);
            if ((quarter & 1) == 0) {
                waitingEight = rows;
            } else {
                rows = fold(kind, waitingEight, rows, 8, lane);
                waitingSixteen = quarter == 1 ? rows : waitingSixteen;
            }
        }
        return fold(kind, waitingSixteen, rows, 16, lane);
    }

    /**
     * All eight terms are used before the first branch that follows them. LLVM would otherwise sink their loads past
     * it, and they would no longer overlap.
     */
    private static long eightRows(int kind, int index, int lane) {
        long a = Functions.term(kind, index);
        long b = Functions.term(kind, index + ROW);
        long c = Functions.term(kind, index + 2 * ROW);
        long d = Functions.term(kind, index + 3 * ROW);
        long e = Functions.term(kind, index + 4 * ROW);
        long f = Functions.term(kind, index + 5 * ROW);
        long g = Functions.term(kind, index + 6 * ROW);
        long h = Functions.term(kind, index + 7 * ROW);
        long ab = trade(kind, a, b, 1, lane);
        long cd = trade(kind, c, d, 1, lane);
        long ef = trade(kind, e, f, 1, lane);
        long gh = trade(kind, g, h, 1, lane);
        WholeWarp.require();
        ab = join(kind, a, b, ab, 1, lane);
        cd = join(kind, c, d, cd, 1, lane);
        ef = join(kind, e, f, ef, 1, lane);
        gh = join(kind, g, h, gh, 1, lane);
        long firstFour = trade(kind, ab, cd, 2, lane);
        long lastFour = trade(kind, ef, gh, 2, lane);
        WholeWarp.require();
        return fold(kind, join(kind, ab, cd, firstFour, 2, lane), join(kind, ef, gh, lastFour, 2, lane), 4, lane);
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
        long arrivals = PassDrivers.word(Abi.PASS_SCRATCH);
        long totals = arrivals + (long) warps * Long.BYTES;
        for (int shift = 0; 1 << shift < warps; shift += 5) {
            int span = 1 << shift;
            int group = warp & -span * ROW;
            int members = Math.min(ROW, (warps - group - 1 >> shift) + 1);
            if (members > 1) {
                if (lane == 0) {
                    Raw.store(totals, (long) (warp & -span) * Long.BYTES, total);
                }
                // In every lane, since a combiner may read what the terms wrote.
                Raw.fence();
                WholeWarp.require();
                long earlier = lane == 0 ? Raw.getAndAdd(arrivals, (long) (group + span) * Long.BYTES, 1) : 0;
                if (WholeWarp.shuffle(Functions.INT, earlier, 0) != members - 1) {
                    return;
                }
                Raw.fence();
                long member = lane < members ? Raw.loadLong(totals, (long) (group + lane * span) * Long.BYTES) : 0;
                total = acrossLanes(kind, member, members, lane);
            }
        }
        if (lane == 0) {
            Raw.store(Raw.launchBlock(), Abi.LAUNCH_RESULT, total);
        }
    }
}
