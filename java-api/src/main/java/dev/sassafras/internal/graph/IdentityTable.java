package dev.sassafras.internal.graph;

/**
 * Numbers objects by identity, in the order in which they are first seen.
 *
 * <p>A cell holds a scrambled identity hash above an index, so neither a miss nor growth touches an object. The hash's
 * top bits choose the cell, which makes growth a sequential pass over both tables.
 */
final class IdentityTable implements AutoCloseable {
    private static final int FIRST_BITS = 6;
    private static final int CACHED_BITS = 16;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final ObjectList objects = new ObjectList();
    private final Scratch scratch;
    private final int expected;
    private OffHeap cells;
    private int bits;
    private long mask;
    private long limit;
    /** Keeps the JIT from dropping the loads of {@link #prefetch}. */
    private long prefetched;

    /** Once it outgrows the cache, it grows at one stroke to hold {@code expected} objects. */
    IdentityTable(Scratch scratch, int expected) {
        this.scratch = scratch;
        this.expected = expected;
        objects.add(null);
        useNewCells(FIRST_BITS);
    }

    /** Returns the index of an object that is not null. A new object gets the former {@link #size}. */
    int intern(Object object) {
        int hash = System.identityHashCode(object) * GOLDEN_RATIO;
        for (long cell = home(hash); ; cell = (cell + Long.BYTES) & mask) {
            long word = cells.getLong(cell);
            if (word == 0) {
                int index = objects.add(object);
                cells.putLong(cell, (long) hash << Integer.SIZE | index);
                if (index > limit) {
                    grow();
                }
                return index;
            }
            if ((int) (word >>> Integer.SIZE) == hash && objects.get((int) word) == object) {
                return (int) word;
            }
        }
    }

    boolean outgrewCache() {
        return bits > CACHED_BITS;
    }

    /** Reads the cells of objects with these identity hashes, so that they are in the cache when they are interned. */
    void prefetch(int[] hashes, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cells.getLong(home(hashes[i] * GOLDEN_RATIO));
        }
        prefetched += sum;
    }

    /** Index 0 is null. */
    Object get(int index) {
        return objects.get(index);
    }

    int size() {
        return objects.size();
    }

    /** Ends interning. The objects can still be had by index. */
    @Override
    public void close() {
        if (cells != null) {
            scratch.giveBack(cells);
            cells = null;
        }
    }

    private long home(int hash) {
        return (Integer.toUnsignedLong(hash) >>> (Integer.SIZE - bits)) * Long.BYTES;
    }

    private void grow() {
        int newBits = bits + (bits < 22 ? 2 : 1);
        while (newBits > CACHED_BITS && limit(newBits) < expected) {
            newBits++;
        }
        resize(newBits);
    }

    private static long limit(int bits) {
        return (5L << bits) / 8;
    }

    private void resize(int newBits) {
        OffHeap old = cells;
        useNewCells(newBits);
        for (long from = 0; from < old.size(); from += Long.BYTES) {
            long word = old.getLong(from);
            if (word != 0) {
                long cell = home((int) (word >>> Integer.SIZE));
                while (cells.getLong(cell) != 0) {
                    cell = (cell + Long.BYTES) & mask;
                }
                cells.putLong(cell, word);
            }
        }
        if (outgrewCache()) {
            old.close();
        } else {
            scratch.giveBack(old);
        }
    }

    private void useNewCells(int newBits) {
        long bytes = (long) Long.BYTES << newBits;
        OffHeap fresh = scratch.take(bytes);
        fresh.extend(bytes);
        fresh.fillWithZeros();
        cells = fresh;
        bits = newBits;
        mask = bytes - 1;
        limit = limit(bits);
    }
}
