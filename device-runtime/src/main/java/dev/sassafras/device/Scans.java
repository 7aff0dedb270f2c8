package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/**
 * The passes of a prefix scan. Every device groups alike: a row of 32 values is scanned by Sklansky's method, and then
 * takes in the last value of the row before it in its tile.
 */
@Unchecked
final class Scans {
    private static final int ROW = WholeWarp.SIZE;

    private Scans() {}

    static void run(int kind, int thread) {
        long totals = PassDrivers.word(Abi.PASS_SCRATCH);
        if (PassDrivers.word(Abi.PASS_STEP) == Abi.STEP_SCAN_SPREAD) {
            int index = thread + Abi.SCAN_TILE;
            ThreadState.index(index);
            long before = Raw.constantLong(totals, (long) (thread / Abi.SCAN_TILE) * Long.BYTES);
            set(kind, index, Functions.combine(kind, before, get(kind, index)));
            return;
        }
        int tile = Raw.isGpu() ? thread / ROW : thread;
        int first = tile * Abi.SCAN_TILE;
        int count = Math.min(Abi.SCAN_TILE, (int) PassDrivers.word(Abi.PASS_SIZE) - first);
        int lane = Raw.isGpu() ? thread & ROW - 1 : 0;
        ThreadState.index(first + lane);
        long total = Raw.isGpu() ? scanWithWarp(kind, first, count, lane) : scanAlone(kind, first, count);
        if (lane == 0) {
            Raw.store(totals, (long) tile * Long.BYTES, total);
        }
    }

    private static long scanWithWarp(int kind, int first, int count, int lane) {
        long carry = 0;
        long next = lane < count ? get(kind, first + lane) : 0;
        for (int row = 0; row < count; row += ROW) {
            int inRow = Math.min(ROW, count - row);
            long value = next;
            next = row + ROW + lane < count ? get(kind, first + row + ROW + lane) : 0;
            for (int step = 0; step < 5; step++) {
                int half = 1 << step;
                long left = WholeWarp.shuffle(kind, value, (lane & -half) - 1 & ROW - 1);
                if ((lane & half) != 0 && lane < inRow) {
                    value = Functions.combine(kind, left, value);
                }
            }
            if (lane < inRow) {
                value = row == 0 ? value : Functions.combine(kind, carry, value);
                set(kind, first + row + lane, value);
            }
            carry = WholeWarp.shuffle(kind, value, inRow - 1);
        }
        return carry;
    }

    private static long scanAlone(int kind, int first, int count) {
        for (int row = 0; row < count; row += ROW) {
            int start = first + row;
            int inRow = Math.min(ROW, count - row);
            for (int half = 1; half < ROW; half *= 2) {
                for (int upper = half; upper < inRow; upper += 2 * half) {
                    takeInPrevious(kind, start + upper, Math.min(half, inRow - upper));
                }
            }
            if (row > 0) {
                takeInPrevious(kind, start, inRow);
            }
        }
        return get(kind, first + count - 1);
    }

    private static void takeInPrevious(int kind, int start, int count) {
        long previous = get(kind, start - 1);
        for (int index = start, end = start + count; index < end; index++) {
            set(kind, index, Functions.combine(kind, previous, get(kind, index)));
        }
    }

    private static long get(int kind, int index) {
        long words = PassDrivers.word(Abi.PASS_VALUES);
        if (words != 0) {
            return Raw.loadLong(words, (long) index * Long.BYTES);
        }
        return switch (kind & Functions.TYPE_MASK) {
            case Functions.INT -> ((int[]) array())[index];
            case Functions.FLOAT -> Functions.bits(((float[]) array())[index]);
            case Functions.LONG -> ((long[]) array())[index];
            default -> Functions.bits(((double[]) array())[index]);
        };
    }

    private static void set(int kind, int index, long bits) {
        long words = PassDrivers.word(Abi.PASS_VALUES);
        if (words != 0) {
            Raw.store(words, (long) index * Long.BYTES, bits);
            return;
        }
        switch (kind & Functions.TYPE_MASK) {
            case Functions.INT -> ((int[]) array())[index] = (int) bits;
            case Functions.FLOAT -> ((float[]) array())[index] = Functions.asFloat(bits);
            case Functions.LONG -> ((long[]) array())[index] = bits;
            default -> ((double[]) array())[index] = Functions.asDouble(bits);
        }
    }

    /** It comes in a holder because an array that is itself an argument is taken to be no part of the user's data. */
    private static Object array() {
        return ((Object[]) Raw.values())[0];
    }
}
