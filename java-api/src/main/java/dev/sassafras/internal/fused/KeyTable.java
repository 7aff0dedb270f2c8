package dev.sassafras.internal.fused;

import dev.sassafras.Gpu;

/**
 * A hash table that all threads fill at once. It numbers the distinct keys from 1, in no particular order, and knows where
 * each first occurs. A box of an {@code int} or a {@code long} is held as its value, so a kernel need not make it.
 */
public final class KeyTable {
    public static final int OBJECT = 0;
    public static final int INTEGER = 1;
    public static final int LONG = 2;
    public static final int NULL = 3;

    /** A slot holds a hash, then a kind, and then a number in so many bits. An {@code int} is its own hash. */
    private static final int NUMBER_BITS = 30;

    /** In the place of the number, while the key is being stored. */
    private static final int PENDING = (1 << NUMBER_BITS) - 1;

    public static final int MOST_KEYS = 1 << NUMBER_BITS - 1;

    public final int capacity;
    /** It holds how many keys there are, which is more than the capacity if the launch has failed for that. */
    public final Column count;

    /** These are by a key's number. The value of an object is a lock. */
    public final Column kinds;

    public final Column values;
    public final Column firsts;
    public final Object[] objects;

    private final Column slots;
    private final int slotBits;

    /** Makes a column of an element type and a length. */
    public interface Allocator {
        Column column(Class<?> element, int length);
    }

    public KeyTable(int capacity, boolean hasObjects, Allocator allocator) {
        this.capacity = capacity;
        this.slotBits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, 2 * capacity - 1));
        this.slots = allocator.column(long.class, 1 << slotBits);
        this.count = allocator.column(long.class, 1);
        this.kinds = allocator.column(int.class, capacity + 1);
        this.values = allocator.column(long.class, capacity + 1);
        this.firsts = allocator.column(int.class, capacity + 1);
        this.objects = new Object[hasObjects ? capacity + 1 : 0];
    }

    /** One thread's share of emptying it. */
    void clear(int thread, int threads) {
        for (long slot = thread; slot < 1 << slotBits; slot += threads) {
            slots.setLong((int) slot, 0);
        }
        for (long number = thread; number <= capacity; number += threads) {
            firsts.setInt((int) number, Integer.MAX_VALUE);
        }
        if (thread == 0) {
            count.setLong(0, 0);
        }
    }

    /** For a key that occurs at this place. */
    int numberOf(Object key, int place, boolean joinsEqualObjects) {
        if (key instanceof Integer box) {
            return find(INTEGER, box.intValue(), box.intValue(), null, place);
        } else if (key instanceof Long box) {
            return numberOf(box.longValue(), place);
        } else if (key == null) {
            return find(NULL, 0, 0, null, place);
        }
        return joinsEqualObjects ? find(OBJECT, key.hashCode(), 0, key, place) : checked(add(OBJECT, 0, key, place));
    }

    int numberOf(long key, int place) {
        return find(LONG, (int) (key * 0x9E3779B97F4A7C15L >>> Integer.SIZE), key, null, place);
    }

    private int find(int kind, int hash, long value, Object key, int place) {
        long tag = (long) hash << Integer.SIZE | (long) kind << NUMBER_BITS;
        int mixed = hash * 0x9E3779B1;
        int slot = (mixed ^ mixed >>> 15) * 0x85EBCA6B >>> Integer.SIZE - slotBits;
        for (int tries = 0; tries < 1 << slotBits; tries++, slot = slot + 1 & (1 << slotBits) - 1) {
            // A slot that is complete never changes, so a GPU's cache may answer for it.
            long seen = Gpu.isOnDevice() ? slots.getLong(slot) : 0;
            seen = seen != 0 ? seen : slots.loadLong(slot);
            if (seen == 0 && count.loadLong(0) > capacity) {
                break;
            } else if (seen == 0 && (seen = slots.compareAndExchange(slot, 0, tag | PENDING)) == 0) {
                int number = add(kind, value, key, place);
                Column.fence();
                slots.storeLong(slot, tag | number);
                return checked(number);
            } else if ((seen & ~(long) PENDING) == tag) {
                for (; ((int) seen & PENDING) == PENDING; seen = slots.loadLong(slot)) {
                    Column.pause();
                }
                int number = checked((int) seen & PENDING);
                if (key != null ? key.equals(object(number)) : kind != LONG || values.loadLong(number) == value) {
                    noteOccurrence(number, key, place);
                    return number;
                }
            }
        }
        return checked(capacity + 1);
    }

    private int checked(int number) {
        if (number > capacity) {
            throw new IllegalStateException("The table of keys is full");
        }
        return number;
    }

    /** Other threads wait meanwhile. So it has no loop, in which this one might be stopped. */
    private int add(int kind, long value, Object key, int place) {
        int number = (int) Math.min(count.getAndAdd(0, 1), capacity) + 1;
        if (number <= capacity) {
            kinds.setInt(number, kind);
            values.setLong(number, value);
            firsts.getAndMin(number, place);
            if (key != null) {
                objects[number] = key;
            }
        }
        return number;
    }

    /** A cache may hold the element as it was before the key was added. */
    private Object object(int number) {
        Object known = objects[number];
        if (known != null) {
            return known;
        }
        Column.fence();
        return objects[number];
    }

    /** Of equal objects, the table keeps the first. */
    private void noteOccurrence(int number, Object key, int place) {
        boolean isFirst = place < firsts.getInt(number)
                && place < firsts.loadInt(number)
                && place < firsts.getAndMin(number, place);
        while (isFirst && key != null && firsts.loadInt(number) == place) {
            if (values.compareAndExchange(number, 0, 1) == 0) {
                Column.fence();
                if (firsts.loadInt(number) == place) {
                    objects[number] = key;
                }
                Column.fence();
                values.storeLong(number, 0);
                return;
            }
            Column.pause();
        }
    }
}
