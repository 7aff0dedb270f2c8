package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;

/**
 * {@code Unsafe} on arrays, by offsets in the host's layout. The compiler calls these from the accessors that it makes.
 * What lies outside the elements is the JVM's business, so that is handed back.
 */
@Unchecked
@BySpecification
final class Offsets {
    private static final String UNSAFE = "jdk/internal/misc/Unsafe.";

    private Offsets() {}

    @AlwaysInline
    static void requireHeap(Object base) {
        if (base == null) {
            Buffers.direct();
        }
    }

    /** Of the element that begins at the offset. */
    @AlwaysInline
    static int index(Object array, long offset, int length) {
        long distance = offset - (array instanceof Object[] ? firstReference() : Buffers.first(array));
        int width = array instanceof Object[] ? referenceBytes() : Buffers.width(array);
        long index = distance >> Integer.numberOfTrailingZeros(width);
        if (index < 0 || index >= length || (distance & width - 1) != 0) {
            otherPlace();
        }
        return (int) index;
    }

    /** From any place in an array of numbers. */
    @AlwaysInline
    static long load(Object array, long offset, int width) {
        requireWithin(array, offset, width);
        if (array instanceof byte[]) {
            return Buffers.load(array, offset, width);
        }
        long bits = 0;
        int step = Buffers.width(array);
        for (int k = 0; k < width; k++) {
            long at = offset + k;
            long element = Buffers.load(array, at & -step, step);
            bits |= (element >>> (at & step - 1) * Byte.SIZE & 0xff) << k * Byte.SIZE;
        }
        return bits;
    }

    /** Only whole elements, since another thread may be storing to the rest of one. */
    @AlwaysInline
    static void store(Object array, long offset, int width, long bits) {
        requireWithin(array, offset, width);
        int step = array instanceof byte[] ? width : Buffers.width(array);
        if (!(array instanceof byte[]) && ((offset | width) & step - 1) != 0) {
            otherPlace();
        }
        for (int done = 0; done < width; done += step) {
            Buffers.store(array, offset + done, step, bits >>> done * Byte.SIZE);
        }
    }

    @Replaces(UNSAFE + "copyMemory(Ljava/lang/Object;JLjava/lang/Object;JJ)V")
    static void copy(Object unsafe, Object from, long fromOffset, Object to, long toOffset, long bytes) {
        int step = Buffers.width(to);
        requireWithin(from, fromOffset, bytes);
        requireWithin(to, toOffset, bytes);
        if ((bytes & step - 1) != 0) {
            otherPlace();
        }
        // The two may overlap.
        for (long done = 0; done < bytes; done += step) {
            long at = toOffset > fromOffset ? bytes - step - done : done;
            store(to, toOffset + at, step, load(from, fromOffset + at, step));
        }
    }

    @Replaces(UNSAFE + "setMemory(Ljava/lang/Object;JJB)V")
    static void fill(Object unsafe, Object array, long offset, long bytes, byte value) {
        int step = Buffers.width(array);
        requireWithin(array, offset, bytes);
        if ((bytes & step - 1) != 0) {
            otherPlace();
        }
        for (long done = 0; done < bytes; done += step) {
            store(array, offset + done, step, (value & 0xffL) * 0x0101010101010101L);
        }
    }

    /** It only prints a warning. */
    @Replaces(value = "sun/misc/Unsafe.beforeMemoryAccess()V", since = 23)
    static void beforeMemoryAccess() {}

    @AlwaysInline
    private static void requireWithin(Object array, long offset, long bytes) {
        requireHeap(array);
        long distance = offset - Buffers.first(array);
        if (distance < 0 || bytes < 0 || bytes > (long) length(array) * Buffers.width(array) - distance) {
            otherPlace();
        }
    }

    @AlwaysInline
    private static int length(Object array) {
        if (array instanceof byte[] bytes) {
            return bytes.length;
        } else if (array instanceof char[] chars) {
            return chars.length;
        } else if (array instanceof short[] shorts) {
            return shorts.length;
        } else if (array instanceof int[] ints) {
            return ints.length;
        } else if (array instanceof long[] longs) {
            return longs.length;
        } else if (array instanceof float[] floats) {
            return floats.length;
        }
        return array instanceof double[] doubles ? doubles.length : refuse();
    }

    static void otherPlace() {
        refuse();
    }

    private static long firstReference() {
        return Raw.jdkRelease() >= 25 ? longFirstReference() : intFirstReference();
    }

    @Alias(value = UNSAFE + "ARRAY_OBJECT_BASE_OFFSET:I", before = 25)
    private static native int intFirstReference();

    @Alias(value = UNSAFE + "ARRAY_OBJECT_BASE_OFFSET:J", since = 25)
    private static native long longFirstReference();

    @Alias(UNSAFE + "ARRAY_OBJECT_INDEX_SCALE:I")
    private static native int referenceBytes();

    @Refuses(
            what = "this access through Unsafe or a VarHandle",
            help = "access an instance field or an element as the type that it has, and keep any other VarHandle in a"
                    + " static final field")
    private static native int refuse();
}
