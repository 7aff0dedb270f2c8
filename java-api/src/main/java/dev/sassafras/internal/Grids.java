package dev.sassafras.internal;

import dev.sassafras.DeviceException;
import dev.sassafras.Grid;

/** The sizes of a grid, and the words in which every device refuses one. */
public final class Grids {
    private Grids() {}

    public static int blockSize(Grid grid) {
        return grid.threadsX() * grid.threadsY() * grid.threadsZ();
    }

    public static int blockCount(Grid grid) {
        return grid.blocksX() * grid.blocksY() * grid.blocksZ();
    }

    public static int threadCount(Grid grid) {
        return blockCount(grid) * blockSize(grid);
    }

    public static DeviceException tooMuchShared(long bytes, int limit) {
        return new DeviceException("The kernel needs " + bytes + " bytes of shared memory in each block, and this"
                + " device has at most " + limit);
    }

    public static DeviceException tooManyForBarrier(Grid grid, int limit) {
        return new DeviceException("Gpu.gridBarrier needs all " + blockCount(grid) + " blocks to run at once, and at"
                + " most " + limit + " of them fit on this device. Device.maxConcurrentBlocks gives that number");
    }

    public static DeviceException unequalLengths(int one, int other) {
        return new DeviceException("A Shared array must have the same length in all threads, but has both "
                + Math.min(one, other) + " and " + Math.max(one, other));
    }

    public static DeviceException deadlock(String waits) {
        return new DeviceException("A barrier or a Warp call can never be reached by all its threads: " + waits);
    }
}
