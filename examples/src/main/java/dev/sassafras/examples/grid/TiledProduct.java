package dev.sassafras.examples.grid;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.Shared;

/** Multiplies two n by n matrices. A block loads a tile of each into shared memory, where all its threads read it. */
public record TiledProduct(int n, float[] a, float[] b, float[] c) implements Kernel {
    private static final int TILE = 32;

    /** Stores the product of a and b in c. */
    public LaunchStats runOn(Device device) {
        int tiles = (n + TILE - 1) / TILE;
        return device.launch(Grid.blocks(tiles, tiles).threads(TILE, TILE), this);
    }

    @Override
    public void gpuMethod() {
        float[] tileOfA = Shared.floats(TILE * TILE);
        float[] tileOfB = Shared.floats(TILE * TILE);
        int x = Gpu.threadIdxX();
        int y = Gpu.threadIdxY();
        int column = Gpu.blockIdxX() * TILE + x;
        int row = Gpu.blockIdxY() * TILE + y;
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
            // Both loads begin before either is needed, so their waits overlap.
            float ofA = row < n && start + x < n ? a[row * n + start + x] : 0;
            float ofB = column < n && start + y < n ? b[(start + y) * n + column] : 0;
            tileOfA[y * TILE + x] = ofA;
            tileOfB[y * TILE + x] = ofB;
            Gpu.barrier();
            for (int k = 0; k < TILE; k++) {
                sum += tileOfA[y * TILE + k] * tileOfB[k * TILE + x];
            }
            Gpu.barrier();
        }
        if (row < n && column < n) {
            c[row * n + column] = sum;
        }
    }
}
