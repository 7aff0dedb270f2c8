package dev.sassafras.internal.host;

import java.lang.invoke.VarHandle;

/**
 * Numbers objects by identity, in the order in which they are first seen.
 *
 * <p>A cell holds a scrambled identity hash above an index, so neither a miss nor growth touches an object. The hash's
 * top bits choose the cell, which makes growth a sequential pass over both tables.
 */
public final class IdentityTable implements AutoCloseable {
    /** How many cells are best fetched at once. */
    public static final int PREFETCHED = 128;

    private static final int FIRST_BITS = 6;
    private static final int CACHED_BITS = 16;
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final long SLICE_BYTES = 1 << 20;

    private final ObjectList objects = new ObjectList();
    private final Scratch scratch;
    private final int expected;
    private OffHeap cells;
    private int bits;
    private long mask;
    private long limit;
    /** Keeps the JIT from dropping the loads of {@link #prefetch}. */
    private long prefetched;

    /** Gives the object that a {@link #claim} was made for. */
    public interface Claimed {
        Object by(int claim);
    }

    /** Once it outgrows the cache, it grows at one stroke to hold {@code expected} objects. */
    public IdentityTable(Scratch scratch, int expected) {
        this.scratch = scratch;
        this.expected = expected;
        objects.add(null);
        useNewCells(FIRST_BITS);
    }

    /** Returns the index of an object that is not null. A new object gets the former {@link #size}. */
    public int intern(Object object) {
        int hash = hashOf(object);
        long cell = cellOf(object, hash);
        int index = (int) cells.getLong(cell);
        if (index == 0) {
            if (size() > limit) {
                grow(size());
                cell = cellOf(object, hash);
            }
            index = objects.add(object);
            cells.putLong(cell, word(hash, index));
        }
        return index;
    }

    /** Returns 0 for an object that it lacks. Several threads may ask at once. */
    public int find(Object object) {
        return (int) cells.getLong(cellOf(object));
    }

    /** Returns the index that the object had, which the last object has from now on. */
    public int remove(Object object) {
        long hole = cellOf(object);
        int index = (int) cells.getLong(hole);
        cells.putInt(cellOf(get(size() - 1)), index);
        objects.remove(index);
        // Each later word of the run moves back, unless that would put it before its home.
        long word;
        for (long cell = hole + Long.BYTES & mask; (word = cells.getLong(cell)) != 0; cell = cell + Long.BYTES & mask) {
            if ((cell - home((int) (word >>> Integer.SIZE)) & mask) >= (cell - hole & mask)) {
                cells.putLong(hole, word);
                hole = cell;
            }
        }
        cells.putLong(hole, 0);
        return index;
    }

    /** Makes room for so many claims. */
    public void reserve(int claims) {
        if ((long) size() + claims > limit) {
            grow((long) size() + claims);
        }
    }

    /**
     * Returns the object's index; or if it has none, the complement of the first claim on it, which may be this one.
     * Several threads may claim at once, and then settle at once.
     */
    public int claim(Object object, int claim, Claimed claimed) {
        int hash = hashOf(object);
        for (long cell = home(hash); ; cell = (cell + Long.BYTES) & mask) {
            long word = cells.getLong(cell);
            if (word == 0) {
                if (cells.fillIfZero(cell, word(hash, ~claim))) {
                    return ~claim;
                }
                word = cells.getLong(cell);
            }
            VarHandle.acquireFence();
            int index = (int) word;
            if ((int) (word >>> Integer.SIZE) == hash && (index < 0 ? claimed.by(~index) : get(index)) == object) {
                return index;
            }
        }
    }

    /** Adds indices for {@link #settle} to give out. */
    public void addBlanks(int count) {
        objects.addBlanks(count);
    }

    /** Puts an index in the place of a claim that was the first. */
    public void settle(Object object, int claim, int index) {
        int hash = hashOf(object);
        long cell = home(hash);
        while (cells.getLong(cell) != word(hash, ~claim)) {
            cell = (cell + Long.BYTES) & mask;
        }
        cells.putLong(cell, word(hash, index));
        objects.set(index, object);
    }

    public boolean outgrewCache() {
        return bits > CACHED_BITS;
    }

    /** Reads the cells of up to {@link #PREFETCHED} objects, so that they are in the cache when they are wanted. */
    public void prefetch(Object[] some, int first, int end) {
        long sum = 0;
        for (int i = first; i < end && i - first < PREFETCHED; i++) {
            sum += cells.getLong(home(hashOf(some[i])));
        }
        prefetched += sum;
    }

    /** Index 0 is null. */
    public Object get(int index) {
        return objects.get(index);
    }

    /** The new object can be had by its index, but need not be found. */
    public void replace(int index, Object object) {
        objects.set(index, object);
    }

    public int size() {
        return objects.size();
    }

    public OffHeap cells() {
        return cells;
    }

    /** Ends interning. The objects can still be had by index. */
    @Override
    public void close() {
        if (cells != null) {
            scratch.giveBack(cells);
            cells = null;
        }
    }

    private long cellOf(Object object) {
        return cellOf(object, hashOf(object));
    }

    /** The cell that has the object, or else the empty one where it belongs. */
    private long cellOf(Object object, int hash) {
        for (long cell = home(hash); ; cell = (cell + Long.BYTES) & mask) {
            long word = cells.getLong(cell);
            if (word == 0 || (int) (word >>> Integer.SIZE) == hash && objects.get((int) word) == object) {
                return cell;
            }
        }
    }

    private long home(int hash) {
        return (Integer.toUnsignedLong(hash) >>> (Integer.SIZE - bits)) * Long.BYTES;
    }

    private static int hashOf(Object object) {
        return System.identityHashCode(object) * GOLDEN_RATIO;
    }

    private static long word(int hash, int index) {
        return (long) hash << Integer.SIZE | Integer.toUnsignedLong(index);
    }

    private void grow(long least) {
        int newBits = bits + (bits < 22 ? 2 : 1);
        while (limit(newBits) < least || newBits > CACHED_BITS && limit(newBits) < expected) {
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
        if (old.size() <= SLICE_BYTES) {
            move(old, 0, old.size());
        } else {
            Slices.run((int) (old.size() / SLICE_BYTES), slice -> move(old, slice * SLICE_BYTES, SLICE_BYTES));
        }
        if (outgrewCache()) {
            old.close();
        } else {
            scratch.giveBack(old);
        }
    }

    private void move(OffHeap old, long start, long bytes) {
        for (long from = start; from < start + bytes; from += Long.BYTES) {
            long word = old.getLong(from);
            if (word != 0) {
                long cell = home((int) (word >>> Integer.SIZE));
                while (cells.getLong(cell) != 0 || !cells.fillIfZero(cell, word)) {
                    cell = (cell + Long.BYTES) & mask;
                }
            }
        }
    }

    private void useNewCells(int newBits) {
        long bytes = (long) Long.BYTES << newBits;
        OffHeap fresh = scratch.take(bytes);
        fresh.extend(bytes);
        if (bytes <= SLICE_BYTES) {
            fresh.zero(0, bytes);
        } else {
            fresh.preferHugePages();
            Slices.run((int) (bytes / SLICE_BYTES), slice -> fresh.zero(slice * SLICE_BYTES, SLICE_BYTES));
        }
        cells = fresh;
        bits = newBits;
        mask = bytes - 1;
        limit = limit(bits);
    }
}
