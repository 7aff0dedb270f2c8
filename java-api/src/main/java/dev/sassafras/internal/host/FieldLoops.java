package dev.sassafras.internal.host;

import dev.sassafras.internal.host.Layout.Member;
import java.util.Objects;

/** Moves one field of many objects of one class. A loop for each field makes no choices for each object. */
public final class FieldLoops {
    /** Columns should take turns after so many objects, so that the processor fetches ahead in all of them. */
    public static final int BLOCK = 32;

    private static final int SHORT_BYTES = 32;
    private static final int REHEARSALS = 6000;

    private FieldLoops() {}

    /** Has the JIT compile the commonest loops. Many threads that run them before that contend for its counters. */
    public static void rehearse() {
        Object[] objects = new Object[BLOCK];
        long column = Raw.reallocateMemory(0, BLOCK * Long.BYTES);
        for (int round = 0; round < REHEARSALS; round++) {
            Class<?> type = round % 2 == 0 ? Long.class : Integer.class;
            Member field = Layout.of(type).members().get(0);
            allocate(objects, 0, BLOCK, type);
            areOfOneClass(objects);
            gather(objects, 0, BLOCK, field, column);
            scatter(objects, 0, BLOCK, field, column);
        }
        Raw.freeMemory(column);
    }

    public static boolean areOfOneClass(Object[] objects) {
        Class<?> first = objects[0] == null ? null : objects[0].getClass();
        for (Object object : objects) {
            if (object == null || object.getClass() != first) {
                return false;
            }
        }
        return true;
    }

    public static void allocate(Object[] objects, int first, int end, Class<?> type) {
        for (int i = first; i < end; i++) {
            objects[i] = Raw.allocateInstance(type);
        }
    }

    /** Packs a primitive field at an address. */
    public static void gather(Object[] objects, int first, int end, Member field, long column) {
        long offset = field.hostOffset();
        int width = field.width();
        if (width == Long.BYTES) {
            for (int i = first; i < end; i++) {
                Raw.putLong(null, column + (long) i * Long.BYTES, Raw.getLong(onHeap(objects[i]), offset));
            }
        } else if (width == Integer.BYTES) {
            for (int i = first; i < end; i++) {
                Raw.putInt(null, column + (long) i * Integer.BYTES, Raw.getInt(onHeap(objects[i]), offset));
            }
        } else {
            for (int i = first; i < end; i++) {
                Raw.putBits(null, column + (long) i * width, width, Raw.getBits(onHeap(objects[i]), offset, width));
            }
        }
    }

    /** The reverse of {@link #gather}. */
    public static void scatter(Object[] objects, int first, int end, Member field, long column) {
        long offset = field.hostOffset();
        int width = field.width();
        if (width == Long.BYTES) {
            for (int i = first; i < end; i++) {
                Raw.putLong(onHeap(objects[i]), offset, Raw.getLong(null, column + (long) i * Long.BYTES));
            }
        } else {
            for (int i = first; i < end; i++) {
                Raw.putBits(onHeap(objects[i]), offset, width, Raw.getBits(null, column + (long) i * width, width));
            }
        }
    }

    public static Object[] follow(Object[] objects, Member field) {
        long offset = field.hostOffset();
        Object[] targets = new Object[objects.length];
        for (int i = 0; i < objects.length; i++) {
            targets[i] = Raw.getReference(onHeap(objects[i]), offset);
        }
        return targets;
    }

    /** Stores the values in which two packed columns differ. Host threads may be writing the others. */
    public static void storeChanged(Object[] objects, int first, int end, Member field, long before, long after) {
        long offset = field.hostOffset();
        int width = field.width();
        if (width == Long.BYTES) {
            for (int i = first; i < end; i++) {
                long bits = Raw.getLong(null, after + (long) i * Long.BYTES);
                if (bits != Raw.getLong(null, before + (long) i * Long.BYTES)) {
                    Raw.putLong(onHeap(objects[i]), offset, bits);
                }
            }
        } else {
            for (int i = first; i < end; i++) {
                long bits = Raw.getBits(null, after + (long) i * width, width);
                if (bits != Raw.getBits(null, before + (long) i * width, width)) {
                    Raw.putBits(onHeap(objects[i]), offset, width, bits);
                }
            }
        }
    }

    /** Fills a primitive field from the objects' copies in a device's layout. */
    public static void fill(Object[] objects, long[] copies, int first, int end, Member field) {
        long offset = field.hostOffset();
        long place = field.deviceOffset();
        int width = field.width();
        for (int i = first; i < end; i++) {
            Raw.putBits(onHeap(objects[i]), offset, width, Raw.getBits(null, copies[i] + place, width));
        }
    }

    /** Copies to or from the elements of a primitive array. A short one goes by words, along with its padding. */
    public static void copyElements(Object sourceBase, long source, Object targetBase, long target, long bytes) {
        if (bytes > SHORT_BYTES || (source | target) % Long.BYTES != 0) {
            Raw.copyMemory(sourceBase, source, targetBase, target, bytes);
            return;
        }
        for (int at = 0; at < bytes; at += Long.BYTES) {
            Raw.putLong(targetBase, target + at, Raw.getLong(sourceBase, source + at));
        }
    }

    /** The JIT fences an access whose base may be null. */
    private static Object onHeap(Object object) {
        return Objects.requireNonNull(object);
    }
}
