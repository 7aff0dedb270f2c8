package dev.sassafras;

/**
 * The shape of a {@linkplain Device#launch launch}: a box of blocks, each a box of threads.
 *
 * <pre>{@code
 * Grid.blocks(64, 64).threads(32, 32)
 * }</pre>
 *
 * <p>A block has at most 1024 threads, and at most 64 along z. A grid has at most 65535 blocks along y and along z.
 */
public record Grid(int blocksX, int blocksY, int blocksZ, int threadsX, int threadsY, int threadsZ) {
    /**
     * Makes a grid.
     *
     * @throws IllegalArgumentException if a number is negative
     */
    public Grid {
        int least = Math.min(
                Math.min(blocksX, Math.min(blocksY, blocksZ)), Math.min(threadsX, Math.min(threadsY, threadsZ)));
        if (least < 0) {
            throw new IllegalArgumentException("A grid's sides must not be negative, but one is " + least);
        }
    }

    /** Returns a row of blocks, with one thread each until {@link #threads} says otherwise. */
    public static Grid blocks(int x) {
        return blocks(x, 1, 1);
    }

    /** Returns a rectangle of blocks. */
    public static Grid blocks(int x, int y) {
        return blocks(x, y, 1);
    }

    /** Returns a box of blocks. */
    public static Grid blocks(int x, int y, int z) {
        return new Grid(x, y, z, 1, 1, 1);
    }

    /** Returns these blocks, each a row of threads. */
    public Grid threads(int x) {
        return threads(x, 1, 1);
    }

    /** Returns these blocks, each a rectangle of threads. */
    public Grid threads(int x, int y) {
        return threads(x, y, 1);
    }

    /** Returns these blocks, each a box of threads. */
    public Grid threads(int x, int y, int z) {
        return new Grid(blocksX, blocksY, blocksZ, x, y, z);
    }
}
