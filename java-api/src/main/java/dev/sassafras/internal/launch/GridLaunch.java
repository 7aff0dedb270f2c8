package dev.sassafras.internal.launch;

import dev.sassafras.DeviceException;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.internal.Grids;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.Operation;
import java.util.Objects;

/** One kernel in every thread of a grid. */
public record GridLaunch(Kernel kernel, Grid grid) implements Launch {
    // These are the same on every card.
    private static final int MAX_BLOCK_SIZE = Abi.MAX_BLOCK_SIZE;
    private static final int MAX_BLOCK_DEPTH = 64;
    private static final int MAX_GRID_SIDE = Abi.MAX_GRID_SIDE;

    public GridLaunch {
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
        Objects.requireNonNull(kernel, "kernel");
    }

    /** A launch of one of the grid's blocks, to ask how many would fit. */
    public static GridLaunch oneBlock(Kernel kernel, Grid grid) {
        Grid block = Grid.blocks(1).threads(grid.threadsX(), grid.threadsY(), grid.threadsZ());
        GridLaunch launch = new GridLaunch(kernel, block);
        if (launch.size() == 0) {
            throw new IllegalArgumentException("The blocks have no threads: " + grid);
        }
        return launch;
    }

    @Override
    public Operation operation() {
        return Operation.LAUNCH;
    }

    @Override
    public int size() {
        return Grids.threadCount(grid);
    }

    private static void requireAtMost(int limit, int number, String what) {
        if (number > limit) {
            throw new DeviceException("A device takes at most " + limit + " " + what + ", but the grid has " + number);
        }
    }
}
