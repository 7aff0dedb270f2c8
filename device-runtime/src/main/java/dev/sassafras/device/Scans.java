package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * A prefix scan, in three passes with a thread for each tile, or by {@link WarpScan}. Every device groups alike:
 *
 * <ol>
 *   <li>A <i>row</i> of 32 values is scanned by Sklansky's method, and takes in the last value of the row before it in
 *       its tile.
 *   <li>The tiles' totals are the lowest level of <i>nodes</i>. Each row of nodes is scanned, and its total is a node of
 *       the next level.
 *   <li>What lies before a tile is combined from at most one node of each level, the lowest first. Its values take that in.
 * </ol>
 */
@Unchecked
final class Scans {
    static final int ROW = WholeWarp.SIZE;

    /** In place of the address of nodes. */
    private static final long ARRAY = 0;

    private Scans() {}

    static void run(int kind, int thread) {
        long step = PassDrivers.word(Abi.PASS_STEP);
        long nodes = PassDrivers.word(Abi.PASS_SCRATCH);
        if (Raw.isGpu() && !Raw.isLoadedToCollect()) {
            WarpScan.run(kind, thread);
        } else if (step == Abi.STEP_SCAN_TILES) {
            Raw.store(nodes, (long) thread * Long.BYTES, scanTile(kind, thread));
        } else if (step == Abi.STEP_SCAN_NODES) {
            scanNodes(kind, nodes);
        } else {
            spread(kind, thread + 1, nodes);
        }
    }

    static int tiles() {
        return ((int) PassDrivers.word(Abi.PASS_SIZE) - 1) / Abi.SCAN_TILE + 1;
    }

    static int lengthOf(int tile) {
        return Math.min(Abi.SCAN_TILE, (int) PassDrivers.word(Abi.PASS_SIZE) - tile * Abi.SCAN_TILE);
    }

    private static long scanTile(int kind, int tile) {
        int first = tile * Abi.SCAN_TILE;
        int count = lengthOf(tile);
        ThreadState.index(first);
        for (int row = 0; row < count; row += ROW) {
            int inRow = Math.min(ROW, count - row);
            scanRow(kind, ARRAY, first + row, inRow);
            if (row > 0) {
                takeIn(kind, get(kind, first + row - 1), ARRAY, first + row, inRow);
            }
        }
        return get(kind, first + count - 1);
    }

    private static void scanNodes(int kind, long nodes) {
        for (int count = tiles(); count > 1; count /= ROW) {
            long above = nodes + (long) count * Long.BYTES;
            for (int row = 0; row < count; row += ROW) {
                scanRow(kind, nodes, row, Math.min(ROW, count - row));
                if (count - row >= ROW) {
                    set(kind, above, row / ROW, get(kind, nodes, row + ROW - 1));
                }
            }
            nodes = above;
        }
    }

    private static void spread(int kind, int tile, long nodes) {
        ThreadState.index(tile * Abi.SCAN_TILE);
        long before = 0;
        boolean isFirst = true;
        for (int place = tile, count = tiles(); place > 0; place /= ROW, count /= ROW) {
            if (place % ROW > 0) {
                long earlier = get(kind, nodes, place - 1);
                before = isFirst ? earlier : Functions.combine(kind, earlier, before);
                isFirst = false;
            }
            nodes += (long) count * Long.BYTES;
        }
        takeIn(kind, before, ARRAY, tile * Abi.SCAN_TILE, lengthOf(tile));
    }

    private static void scanRow(int kind, long nodes, int start, int count) {
        for (int half = 1; half < ROW; half *= 2) {
            for (int upper = half; upper < count; upper += 2 * half) {
                takeIn(kind, get(kind, nodes, start + upper - 1), nodes, start + upper, Math.min(half, count - upper));
            }
        }
    }

    private static void takeIn(int kind, long before, long nodes, int start, int count) {
        for (int index = start, end = start + count; index < end; index++) {
            set(kind, nodes, index, Functions.combine(kind, before, get(kind, nodes, index)));
        }
    }

    private static long get(int kind, long nodes, int index) {
        return nodes == ARRAY ? get(kind, index) : Raw.loadLong(nodes, (long) index * Long.BYTES);
    }

    private static void set(int kind, long nodes, int index, long bits) {
        if (nodes == ARRAY) {
            set(kind, index, bits);
        } else {
            Raw.store(nodes, (long) index * Long.BYTES, bits);
        }
    }

    @AlwaysInline
    static long get(int kind, int index) {
        return switch (kind & Functions.TYPE_MASK) {
            case Functions.INT -> ((int[]) array())[index];
            case Functions.FLOAT -> Functions.bits(((float[]) array())[index]);
            case Functions.LONG -> ((long[]) array())[index];
            default -> Functions.bits(((double[]) array())[index]);
        };
    }

    @AlwaysInline
    static void set(int kind, int index, long bits) {
        switch (kind & Functions.TYPE_MASK) {
            case Functions.INT -> ((int[]) array())[index] = (int) bits;
            case Functions.FLOAT -> ((float[]) array())[index] = Functions.asFloat(bits);
            case Functions.LONG -> ((long[]) array())[index] = bits;
            default -> ((double[]) array())[index] = Functions.asDouble(bits);
        }
    }

    /** It comes in a holder because an array that is itself an argument is taken to be no part of the user's data. */
    static Object array() {
        return ((Object[]) Raw.values())[0];
    }
}
