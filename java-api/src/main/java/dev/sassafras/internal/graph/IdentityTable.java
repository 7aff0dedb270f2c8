package dev.sassafras.internal.graph;

/**
 * Numbers objects by identity, in the order in which they are first seen.
 *
 * <p>A cell holds a scrambled identity hash above an index, so neither a miss nor growth touches an object. The hash's
 * top bits choose the cell, which makes growth a sequential pass over both tables.
 */
final class IdentityTable implements AutoCloseable {
    private static final int FIRST_BITS = 6;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final ObjectList objects = new ObjectList();
    private OffHeap cells = new OffHeap();
    private int bits;
    private long mask;
    private long limit;

    IdentityTable() {
        objects.add(null);
        resize(FIRST_BITS);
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
                    resize(bits + (bits < 20 ? 2 : 1));
                }
                return index;
            }
            if ((int) (word >>> Integer.SIZE) == hash && objects.get((int) word) == object) {
                return (int) word;
            }
        }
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
        cells.close();
    }

    private long home(int hash) {
        return (Integer.toUnsignedLong(hash) >>> (Integer.SIZE - bits)) * Long.BYTES;
    }

    private void resize(int newBits) {
        try (OffHeap old = cells) {
            cells = new OffHeap();
            cells.extend((long) Long.BYTES << newBits);
            cells.fillWithZeros();
            bits = newBits;
            mask = cells.size() - 1;
            limit = (5L << bits) / 8;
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
        }
    }
}
