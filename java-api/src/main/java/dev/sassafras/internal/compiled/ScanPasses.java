package dev.sassafras.internal.compiled;

import dev.sassafras.internal.jni.Abi;

/** Scans each tile, then the tiles' totals in the same way, and then spreads those over the tiles that follow. */
final class ScanPasses extends Passes {
    ScanPasses(Run run) {
        super(run);
    }

    @Override
    void runAll() {
        scan(0, launch.size());
    }

    @Override
    int threadsTogether() {
        return resources.isGpu() ? WARP_SIZE : 1;
    }

    private boolean scan(long values, int size) {
        int tiles = (size - 1) / Abi.SCAN_TILE + 1;
        long totals = resources.allocate((long) tiles * Long.BYTES);
        return step(Abi.STEP_SCAN_TILES, resources.isGpu() ? tiles * WARP_SIZE : tiles, values, size, totals)
                && (tiles == 1
                        || scan(totals, tiles)
                                && step(Abi.STEP_SCAN_SPREAD, size - Abi.SCAN_TILE, values, size, totals));
    }

    private boolean step(int step, int threads, long values, int size, long totals) {
        set(Abi.PASS_VALUES, values);
        set(Abi.PASS_SIZE, size);
        set(Abi.PASS_SCRATCH, totals);
        return step(step, threads);
    }
}
