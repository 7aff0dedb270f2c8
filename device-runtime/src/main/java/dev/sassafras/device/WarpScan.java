package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * Scans on a GPU in one pass, grouped as {@link Scans} says. A warp holds its tile in registers, publishes its total, and
 * waits for the nodes before it. This is Merrill and Garland's decoupled look-back, but over a fixed tree, so that timing
 * cannot change the rounding. Like theirs it counts on blocks starting in ascending order.
 */
@Unchecked
final class WarpScan {
    private static final int ROW = Scans.ROW;
    private static final int STEPS = Abi.WARP_SHIFT;
    /** A tile has twice so many rows. A longer array would not be kept in registers. */
    private static final int ROWS = Abi.SCAN_TILE / ROW / 2;
    /** Each word of a node has 32 bits of its value and this mark, so it needs no fence. */
    private static final long PUBLISHED = Long.MIN_VALUE;

    /** To hold a tile in registers takes some 300 copies of the operator. A larger one sets the pace anyway. */
    private static final int LARGEST_COPIED_OPERATOR = 40;

    /** In bytes, as is what one prefetch brings. */
    private static final int PREFETCH_DISTANCE = 4 << 20;

    private static final int PREFETCHED_BYTES = 64;

    private WarpScan() {}

    static void run(int kind, int thread) {
        int tile = thread / ROW;
        int lane = thread & ROW - 1;
        int own = tile * Abi.SCAN_TILE + lane;
        ThreadState.index(own);
        if (Raw.programSize() > LARGEST_COPIED_OPERATOR || tile == Scans.tiles() - 1) {
            scanInMemory(kind, tile, lane);
            return;
        }
        prefetch(kind, tile, lane);
        long[] early = load(kind, own);
        long[] late = load(kind, own + ROWS * ROW);
        // The later loads would otherwise sink below the first shuffles, and wait for memory a second time.
        Raw.blockFence();
        scanRows(kind, early, lane);
        scanRows(kind, late, lane);
        long total = lane == ROW - 1 ? fold(kind, late, true, fold(kind, early, false, 0)) : 0;
        long before = lookBack(kind, tile, true, total, lane);
        long carry = store(kind, early, own, false, 0, before);
        store(kind, late, own + ROWS * ROW, true, carry, before);
    }

    /** Memory would otherwise idle while warps wait, and each would wait for the slowest load of those before it. */
    @AlwaysInline
    private static void prefetch(int kind, int tile, int lane) {
        int tileBytes = Abi.SCAN_TILE * (isWide(kind) ? Long.BYTES : Integer.BYTES);
        int later = tile + PREFETCH_DISTANCE / tileBytes;
        if (later < Scans.tiles() - 1) {
            long own =
                    Raw.addressOf(Scans.array()) + Abi.ARRAY_DATA + (long) later * tileBytes + lane * PREFETCHED_BYTES;
            for (int part = 0; part < tileBytes; part += ROW * PREFETCHED_BYTES) {
                Raw.prefetch(own + part);
            }
        }
    }

    @AlwaysInline
    private static long[] load(int kind, int own) {
        long[] rows = new long[ROWS];
        for (int row = 0; row < ROWS; row++) {
            rows[row] = Scans.get(kind, own + row * ROW);
        }
        return rows;
    }

    /** The rows go in step, so that their shuffles overlap. */
    @AlwaysInline
    private static void scanRows(int kind, long[] rows, int lane) {
        for (int step = 0; step < STEPS; step++) {
            long[] left = shuffle(kind, rows, endOfLeftHalf(lane, step));
            for (int row = 0; row < ROWS; row++) {
                rows[row] = (lane >> step & 1) != 0 ? Functions.combine(kind, left[row], rows[row]) : rows[row];
            }
        }
    }

    @AlwaysInline
    private static long fold(int kind, long[] rows, boolean hasCarry, long carry) {
        for (int row = 0; row < ROWS; row++) {
            carry = takeIn(kind, hasCarry || row > 0, carry, rows[row]);
        }
        return carry;
    }

    /** Gives the last carry. To have the carries before the wait would take twice the registers. */
    @AlwaysInline
    private static long store(int kind, long[] rows, int own, boolean hasCarry, long carry, long before) {
        long[] totals = shuffle(kind, rows, ROW - 1);
        for (int row = 0; row < ROWS; row++) {
            long inTile = takeIn(kind, hasCarry || row > 0, carry, rows[row]);
            Scans.set(kind, own + row * ROW, takeIn(kind, own >= Abi.SCAN_TILE, before, inTile));
            carry = takeIn(kind, hasCarry || row > 0, carry, totals[row]);
        }
        return carry;
    }

    @AlwaysInline
    private static long takeIn(int kind, boolean hasEarlier, long earlier, long value) {
        return hasEarlier ? Functions.combine(kind, earlier, value) : value;
    }

    @AlwaysInline
    private static long[] shuffle(int kind, long[] rows, int lane) {
        long[] others = new long[ROWS];
        for (int row = 0; row < ROWS; row++) {
            others[row] = WholeWarp.shuffleUnchecked(kind, rows[row], lane);
        }
        WholeWarp.require();
        return others;
    }

    /** The tile may be short. */
    private static void scanInMemory(int kind, int tile, int lane) {
        int own = tile * Abi.SCAN_TILE + lane;
        int count = Scans.lengthOf(tile);
        long carry = 0;
        long next = lane < count ? Scans.get(kind, own) : 0;
        for (int row = 0; row < count; row += ROW) {
            int inRow = Math.min(ROW, count - row);
            long value = next;
            next = row + ROW + lane < count ? Scans.get(kind, own + row + ROW) : 0;
            value = scanRow(kind, value, inRow, lane);
            if (lane < inRow) {
                value = takeIn(kind, row > 0, carry, value);
                Scans.set(kind, own + row, value);
            }
            carry = WholeWarp.shuffle(kind, value, inRow - 1);
        }
        long before = lookBack(kind, tile, tile < Scans.tiles() - 1, carry, lane);
        for (int row = 0; tile > 0 && row + lane < count; row += ROW) {
            Scans.set(kind, own + row, Functions.combine(kind, before, Scans.get(kind, own + row)));
        }
    }

    private static long scanRow(int kind, long value, int count, int lane) {
        for (int step = 0; step < STEPS; step++) {
            long left = WholeWarp.shuffle(kind, value, endOfLeftHalf(lane, step));
            if ((lane >> step & 1) != 0 && lane < count) {
                value = Functions.combine(kind, left, value);
            }
        }
        return value;
    }

    private static int endOfLeftHalf(int lane, int step) {
        return (lane & -1 << step) - 1 & ROW - 1;
    }

    /** Gives what lies before the tile, and publishes each node that it ends. The last lane has its total. */
    private static long lookBack(int kind, int tile, boolean endsNode, long total, int lane) {
        long nodes = PassDrivers.word(Abi.PASS_SCRATCH);
        long nodeBytes = isWide(kind) ? 2 * Long.BYTES : Long.BYTES;
        if (endsNode && lane == ROW - 1) {
            publish(kind, nodes + tile * nodeBytes, total);
        }
        long before = 0;
        boolean isFirst = true;
        // The nodes of higher levels are mostly there by now, so their loads overlap.
        long seen = 0;
        long second = peek(kind, tile, 1, lane);
        long third = peek(kind, tile, 2, lane);
        long fourth = peek(kind, tile, 3, lane);
        for (int place = tile, count = Scans.tiles(); place > 0; place /= ROW, count /= ROW) {
            int siblings = place % ROW;
            long above = nodes + count * nodeBytes;
            endsNode &= siblings == ROW - 1;
            if (siblings > 0) {
                long value = lane < siblings ? (int) seen : total;
                if (lane < siblings && (seen & PUBLISHED) == 0) {
                    value = await(kind, nodes + (place - siblings + lane) * nodeBytes);
                }
                total = scanRow(kind, value, endsNode ? ROW : siblings, lane);
                if (endsNode && lane == ROW - 1) {
                    publish(kind, above + place / ROW * nodeBytes, total);
                }
                long earlier = WholeWarp.shuffle(kind, total, siblings - 1);
                before = isFirst ? earlier : Functions.combine(kind, earlier, before);
                isFirst = false;
            }
            nodes = above;
            seen = second;
            second = third;
            third = fourth;
            fourth = 0;
        }
        return before;
    }

    /** The word of the lane's node at a level above the tiles', if it has one and that is one word. Otherwise 0. */
    @AlwaysInline
    private static long peek(int kind, int tile, int level, int lane) {
        int first = 0;
        for (int below = 0; below < level; below++) {
            first += Scans.tiles() >> below * STEPS;
        }
        int place = tile >> level * STEPS;
        long offset = (long) (first + (place & -ROW) + lane) * Long.BYTES;
        boolean hasOne = !isWide(kind) && lane < (place & ROW - 1);
        return hasOne ? Raw.loadLongRelaxed(PassDrivers.word(Abi.PASS_SCRATCH), offset) : 0;
    }

    private static void publish(int kind, long node, long bits) {
        Raw.storeRelaxed(node, 0, PUBLISHED | bits & 0xffffffffL);
        if (isWide(kind)) {
            Raw.storeRelaxed(node, Long.BYTES, PUBLISHED | bits >>> Integer.SIZE);
        }
    }

    /** If an earlier tile has failed, the loop's poll ends the thread. */
    private static long await(int kind, long node) {
        while (true) {
            long low = Raw.loadLongRelaxed(node, 0);
            long high = isWide(kind) ? Raw.loadLongRelaxed(node, Long.BYTES) : low;
            if ((low & high & PUBLISHED) != 0) {
                return isWide(kind) ? high << Integer.SIZE | low & 0xffffffffL : (int) low;
            }
            Raw.pause();
        }
    }

    private static boolean isWide(int kind) {
        return (kind & Functions.TYPE_MASK) >= Functions.LONG;
    }
}
