package dev.sassafras.internal;

import dev.sassafras.DeviceException;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.internal.jni.Operation;

/** The limits of a grid, and the words in which every device refuses one. */
public final class Grids {
    // These are the same on every card.
    private static final int MAX_BLOCK_SIZE = 1024;
    private static final int MAX_BLOCK_DEPTH = 64;
    private static final int MAX_GRID_SIDE = 65535;

    private Grids() {}

    public static Launch launch(Grid grid, Kernel kernel) {
        // Doubles are exact near the limits, and six factors cannot overflow one.
        double blockSize = (double) grid.threadsX() * grid.threadsY() * grid.threadsZ();
        double threads = blockSize * grid.blocksX() * grid.blocksY() * grid.blocksZ();
        if (threads > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("A launch has at most 2147483647 threads, but this is a " + grid);
        }
        if (threads > 0) {
            requireAtMost(MAX_BLOCK_SIZE, (int) blockSize, "threads in a block");
            requireAtMost(MAX_BLOCK_DEPTH, grid.threadsZ(), "threads along a block's z");
            requireAtMost(MAX_GRID_SIDE, grid.blocksY(), "blocks along y");
            requireAtMost(MAX_GRID_SIDE, grid.blocksZ(), "blocks along z");
        }
        return new Launch(Operation.LAUNCH, (int) threads, 1, new Object[] {kernel, grid});
    }

    /** A launch of one of the grid's blocks, to ask how many would fit. */
    public static Launch oneBlock(Grid grid, Kernel kernel) {
        Launch launch = launch(Grid.blocks(1).threads(grid.threadsX(), grid.threadsY(), grid.threadsZ()), kernel);
        if (launch.size() == 0) {
            throw new IllegalArgumentException("The blocks have no threads: " + grid);
        }
        return launch;
    }

    public static Grid of(Launch launch) {
        return (Grid) launch.arguments()[1];
    }

    public static int blockSize(Grid grid) {
        return grid.threadsX() * grid.threadsY() * grid.threadsZ();
    }

    public static int blockCount(Grid grid) {
        return grid.blocksX() * grid.blocksY() * grid.blocksZ();
    }

    /** Meaningless for a grid that {@link #launch} refuses. */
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

    private static void requireAtMost(int limit, int number, String what) {
        if (number > limit) {
            throw new DeviceException("A device takes at most " + limit + " " + what + ", but the grid has " + number);
        }
    }
}
