package dev.sassafras.internal.jvm;

import dev.sassafras.PrefixOperator;
import dev.sassafras.internal.jni.Abi;
import java.lang.reflect.Array;

/** A prefix scan on the {@code jvm} device, grouped as compiled code groups it. */
record JvmScan(Object operator, Loops loops) {
    private static final int ROW = Abi.WARP_SIZE;

    void scan(Object values, int size) {
        int tiles = (size - 1) / Abi.SCAN_TILE + 1;
        Object totals = like(values, tiles);
        loops.run(tiles, tile -> {
            int first = tile * Abi.SCAN_TILE;
            int count = Math.min(Abi.SCAN_TILE, size - first);
            for (int row = 0; row < count; row += ROW) {
                scanRow(values, first + row, Math.min(ROW, count - row));
                if (row > 0) {
                    spread(values, first + row - 1, values, first + row, Math.min(ROW, count - row));
                }
            }
            System.arraycopy(values, first + count - 1, totals, tile, 1);
        });
        if (tiles > 1) {
            Object before = like(values, tiles);
            loops.run(1, only -> findWhatLiesBefore(totals, 1, before));
            loops.run(tiles - 1, earlier -> {
                int first = (earlier + 1) * Abi.SCAN_TILE;
                spread(before, earlier + 1, values, first, Math.min(Abi.SCAN_TILE, size - first));
            });
        }
    }

    /** Adds the share of one level, whose nodes each span so many tiles, and then those of the levels above. */
    private void findWhatLiesBefore(Object nodes, int span, Object before) {
        int count = Array.getLength(nodes);
        int tiles = Array.getLength(before);
        Object above = like(nodes, count / ROW);
        for (int row = 0; row < count; row += ROW) {
            scanRow(nodes, row, Math.min(ROW, count - row));
            if (count - row >= ROW) {
                System.arraycopy(nodes, row + ROW - 1, above, row / ROW, 1);
            }
        }
        for (int place = 1, first = span; first < tiles; place++, first += span) {
            if (place % ROW > 0) {
                System.arraycopy(nodes, place - 1, before, first, 1);
                spread(nodes, place - 1, before, first + 1, Math.min(span, tiles - first) - 1);
            }
        }
        if (count >= ROW) {
            findWhatLiesBefore(above, span * ROW, before);
        }
    }

    private void scanRow(Object values, int start, int count) {
        for (int half = 1; half < ROW; half *= 2) {
            for (int upper = half; upper < count; upper += 2 * half) {
                spread(values, start + upper - 1, values, start + upper, Math.min(half, count - upper));
            }
        }
    }

    private static Object like(Object values, int length) {
        return Array.newInstance(values.getClass().getComponentType(), length);
    }

    /** Combines one element of the source into a stretch of the values. */
    private void spread(Object source, int place, Object values, int first, int count) {
        for (int i = first, end = first + count; i < end; i++) {
            if (values instanceof int[] ints) {
                ints[i] = ((PrefixOperator.OfInt) operator).combine(((int[]) source)[place], ints[i]);
            } else if (values instanceof long[] longs) {
                longs[i] = ((PrefixOperator.OfLong) operator).combine(((long[]) source)[place], longs[i]);
            } else if (values instanceof float[] floats) {
                floats[i] = ((PrefixOperator.OfFloat) operator).combine(((float[]) source)[place], floats[i]);
            } else {
                double[] doubles = (double[]) values;
                doubles[i] = ((PrefixOperator.OfDouble) operator).combine(((double[]) source)[place], doubles[i]);
            }
        }
    }
}
