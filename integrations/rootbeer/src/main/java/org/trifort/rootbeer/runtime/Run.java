package org.trifort.rootbeer.runtime;

import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.spi.Carrier;
import dev.sassafras.spi.Primitives;
import java.util.List;

/**
 * The kernel object of one run. Its blocks are launched in one row, in the order of Rootbeer's thread ids. Within a
 * block, threads keep their coordinates, so that a warp runs along x as programs expect.
 */
abstract class Run implements Carrier {
    final int blocksX;
    final int blocksY;
    final SharedObjects sharedObjects;
    final Grid grid;
    private final int threads;

    private Run(ThreadConfig config, int threads) {
        this.blocksX = config.getBlockCountX();
        this.blocksY = config.getBlockCountY();
        this.threads = threads;
        Grid asked = Grid.blocks(blocksX, blocksY)
                .threads(config.getThreadCountX(), config.getThreadCountY(), config.getThreadCountZ());
        double blockSize = (double) asked.threadsX() * asked.threadsY() * asked.threadsZ();
        // Programs ask for far more blocks than they use, and a launch has at most 2^31 - 1 threads.
        double usedBlocks = blockSize == 0 || threads <= 0 ? 0 : Math.ceil(threads / blockSize);
        int blocks = (int) Math.min((double) blocksX * blocksY, usedBlocks);
        if (blocks * blockSize > Integer.MAX_VALUE) {
            throw new DeviceException("A run has at most 2147483647 threads, but this is a " + asked);
        }
        this.grid = Grid.blocks(blocks).threads(asked.threadsX(), asked.threadsY(), asked.threadsZ());
        this.sharedObjects = new SharedObjects(blocks);
    }

    static Run current() {
        return (Run) Primitives.kernel();
    }

    int blockX() {
        return blocksY <= 1 ? Gpu.blockIdxX() : Gpu.blockIdxX() / blocksY;
    }

    int blockY() {
        return blocksY <= 1 ? 0 : Gpu.blockIdxX() % blocksY;
    }

    /** Returns whether this thread has work. */
    final boolean begin(int id) {
        Primitives.renumber(id);
        return id < threads;
    }

    /** Every thread runs the one object. */
    static final class OfTemplate extends Run {
        private final Kernel carried;

        OfTemplate(Kernel template, ThreadConfig config) {
            super(config, config.getNumThreads());
            this.carried = template;
        }

        @Override
        public void gpuMethod() {
            if (begin(RootbeerGpu.getThreadId())) {
                carried.gpuMethod();
            }
        }

        @Override
        public Object[] carriedObjects() {
            return new Object[] {carried};
        }
    }

    /** Each thread runs the item of its id. */
    static final class OfList extends Run {
        private final Kernel[] carried;

        OfList(List<Kernel> items, ThreadConfig config) {
            super(config, Math.min(items.size(), config.getNumThreads()));
            this.carried = items.toArray(new Kernel[0]);
            for (int i = 0; i < carried.length; i++) {
                if (carried[i] == null) {
                    throw new NullPointerException("Item " + i + " is null");
                }
            }
        }

        @Override
        public void gpuMethod() {
            int id = RootbeerGpu.getThreadId();
            if (begin(id)) {
                carried[id].gpuMethod();
            }
        }

        @Override
        public Object[] carriedObjects() {
            return carried;
        }
    }
}
