package dev.sassafras.internal.compiled;

import dev.sassafras.internal.jni.Abi;

/** Scans in one pass of warps where they can wait for each other, and otherwise in three. */
final class ScanPasses extends Passes {
    ScanPasses(Run run) {
        super(run);
    }

    @Override
    void runAll() {
        int tiles = (launch.size() - 1) / Abi.SCAN_TILE + 1;
        long bytes = (tiles + tiles / (WARP_SIZE - 1L)) * Abi.SCAN_NODE_BYTES;
        long nodes = resources.allocate(bytes);
        set(Abi.PASS_SIZE, launch.size());
        set(Abi.PASS_SCRATCH, nodes);
        // A collector's threads take batches of indices, so each batch would wait for all of the one before.
        if (resources.isGpu() && (run.heap == null || !run.heap.collects())) {
            if (tiles > 1) {
                resources.stream().zero(nodes, bytes);
            }
            step(Abi.STEP_SCAN_BY_WARPS, tiles * WARP_SIZE);
        } else if (step(Abi.STEP_SCAN_TILES, tiles) && tiles > 1 && step(Abi.STEP_SCAN_NODES, 1)) {
            step(Abi.STEP_SCAN_SPREAD, tiles - 1);
        }
    }
}
