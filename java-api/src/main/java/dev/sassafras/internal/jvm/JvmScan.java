package dev.sassafras.internal.jvm;

import dev.sassafras.PrefixOperator;
import dev.sassafras.internal.jni.Abi;
import java.lang.reflect.Array;

/** A prefix scan on the {@code jvm} device, grouped as compiled code groups it. */
record JvmScan(Object operator, Loops loops) {
    private static final int ROW = Abi.WARP_SIZE;

    void scan(Object values, int size) {
        int tiles = (size - 1) / Abi.SCAN_TILE + 1;
        Object totals = Array.newInstance(values.getClass().getComponentType(), tiles);
        loops.run(tiles, tile -> {
            int first = tile * Abi.SCAN_TILE;
            int count = Math.min(Abi.SCAN_TILE, size - first);
            scanTile(values, first, count);
            System.arraycopy(values, first + count - 1, totals, tile, 1);
        });
        if (tiles > 1) {
            scan(totals, tiles);
            loops.run(tiles - 1, before -> {
                int first = (before + 1) * Abi.SCAN_TILE;
                spread(totals, before, values, first, Math.min(Abi.SCAN_TILE, size - first));
            });
        }
    }

    private void scanTile(Object values, int first, int count) {
        for (int row = 0; row < count; row += ROW) {
            int start = first + row;
            int inRow = Math.min(ROW, count - row);
            for (int half = 1; half < ROW; half *= 2) {
                for (int upper = half; upper < inRow; upper += 2 * half) {
                    spread(values, start + upper - 1, values, start + upper, Math.min(half, inRow - upper));
                }
            }
            if (row > 0) {
                spread(values, start - 1, values, start, inRow);
            }
        }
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
