package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Refuses;

/**
 * The methods of {@code ScopedMemoryAccess} on which heap buffers stand; the compiler calls these by their names. A
 * place is an array and an offset in the host's layout, which a buffer keeps in a field. A direct buffer has no array.
 * The scopes are null, since the JDK's way to any other is refused.
 */
final class Buffers {
    private Buffers() {}

    static char getCharUnaligned(Object self, Object scope, Object array, long offset, boolean isBigEndian) {
        return (char) ByteViews.load(bytes(array), index(offset), Character.BYTES, isBigEndian);
    }

    static void putCharUnaligned(
            Object self, Object scope, Object array, long offset, char value, boolean isBigEndian) {
        ByteViews.store(bytes(array), index(offset), Character.BYTES, value, isBigEndian);
    }

    static short getShortUnaligned(Object self, Object scope, Object array, long offset, boolean isBigEndian) {
        return (short) ByteViews.load(bytes(array), index(offset), Short.BYTES, isBigEndian);
    }

    static void putShortUnaligned(
            Object self, Object scope, Object array, long offset, short value, boolean isBigEndian) {
        ByteViews.store(bytes(array), index(offset), Short.BYTES, value, isBigEndian);
    }

    static int getIntUnaligned(Object self, Object scope, Object array, long offset, boolean isBigEndian) {
        return (int) ByteViews.load(bytes(array), index(offset), Integer.BYTES, isBigEndian);
    }

    static void putIntUnaligned(Object self, Object scope, Object array, long offset, int value, boolean isBigEndian) {
        ByteViews.store(bytes(array), index(offset), Integer.BYTES, value, isBigEndian);
    }

    static long getLongUnaligned(Object self, Object scope, Object array, long offset, boolean isBigEndian) {
        return ByteViews.load(bytes(array), index(offset), Long.BYTES, isBigEndian);
    }

    static void putLongUnaligned(
            Object self, Object scope, Object array, long offset, long value, boolean isBigEndian) {
        ByteViews.store(bytes(array), index(offset), Long.BYTES, value, isBigEndian);
    }

    static void copyMemory(
            Object self,
            Object fromScope,
            Object toScope,
            Object from,
            long fromOffset,
            Object to,
            long toOffset,
            long bytes) {
        if (from instanceof byte[] source && to instanceof byte[] target) {
            System.arraycopy(source, index(fromOffset), target, index(toOffset), (int) bytes);
        } else {
            copy(from, fromOffset, to, toOffset, bytes, Math.max(width(from), width(to)), false);
        }
    }

    static void copySwapMemory(
            Object self,
            Object fromScope,
            Object toScope,
            Object from,
            long fromOffset,
            Object to,
            long toOffset,
            long bytes,
            long width) {
        copy(from, fromOffset, to, toOffset, bytes, (int) width, true);
    }

    /** The index of the first element whose bits differ, or the complement of the 0 elements that are left. */
    static int vectorizedMismatch(
            Object self,
            Object aScope,
            Object bScope,
            Object a,
            long aOffset,
            Object b,
            long bOffset,
            int length,
            int shift) {
        for (int k = 0; k < length; k++) {
            long at = (long) k << shift;
            if (load(a, aOffset + at, 1 << shift) != load(b, bOffset + at, 1 << shift)) {
                return k;
            }
        }
        return ~0;
    }

    private static void copy(
            Object from, long fromOffset, Object to, long toOffset, long bytes, int width, boolean swaps) {
        // The two may overlap.
        boolean isBackwards = toOffset > fromOffset;
        for (long done = 0; done < bytes; done += width) {
            long at = isBackwards ? bytes - width - done : done;
            long bits = load(from, fromOffset + at, width);
            store(to, toOffset + at, width, swaps ? ByteViews.swap(bits, width) : bits);
        }
    }

    static int width(Object array) {
        if (array instanceof long[] || array instanceof double[]) {
            return Long.BYTES;
        } else if (array instanceof int[] || array instanceof float[]) {
            return Integer.BYTES;
        }
        return array instanceof char[] || array instanceof short[] ? Short.BYTES : 1;
    }

    /** An array of anything but bytes has elements of that width. The result's other bits are zero. */
    static long load(Object array, long offset, int width) {
        if (array instanceof char[] chars) {
            return chars[(int) ((offset - firstChar()) / Character.BYTES)];
        } else if (array instanceof short[] shorts) {
            return Short.toUnsignedLong(shorts[(int) ((offset - firstShort()) / Short.BYTES)]);
        } else if (array instanceof int[] ints) {
            return Integer.toUnsignedLong(ints[(int) ((offset - firstInt()) / Integer.BYTES)]);
        } else if (array instanceof long[] longs) {
            return longs[(int) ((offset - firstLong()) / Long.BYTES)];
        } else if (array instanceof float[] floats) {
            return Integer.toUnsignedLong(
                    Float.floatToRawIntBits(floats[(int) ((offset - firstFloat()) / Float.BYTES)]));
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[(int) ((offset - firstDouble()) / Double.BYTES)]);
        }
        return ByteViews.load(bytes(array), index(offset), width, false);
    }

    static void store(Object array, long offset, int width, long bits) {
        if (array instanceof char[] chars) {
            chars[(int) ((offset - firstChar()) / Character.BYTES)] = (char) bits;
        } else if (array instanceof short[] shorts) {
            shorts[(int) ((offset - firstShort()) / Short.BYTES)] = (short) bits;
        } else if (array instanceof int[] ints) {
            ints[(int) ((offset - firstInt()) / Integer.BYTES)] = (int) bits;
        } else if (array instanceof long[] longs) {
            longs[(int) ((offset - firstLong()) / Long.BYTES)] = bits;
        } else if (array instanceof float[] floats) {
            floats[(int) ((offset - firstFloat()) / Float.BYTES)] = Float.intBitsToFloat((int) bits);
        } else if (array instanceof double[] doubles) {
            doubles[(int) ((offset - firstDouble()) / Double.BYTES)] = Double.longBitsToDouble(bits);
        } else {
            ByteViews.store(bytes(array), index(offset), width, bits, false);
        }
    }

    /** The offset of an array's first element. It holds numbers, or booleans, which lie as bytes do. */
    static long first(Object array) {
        if (array instanceof long[] || array instanceof double[]) {
            return array instanceof long[] ? firstLong() : firstDouble();
        } else if (array instanceof int[] || array instanceof float[]) {
            return array instanceof int[] ? firstInt() : firstFloat();
        }
        return array instanceof char[] ? firstChar() : array instanceof short[] ? firstShort() : firstByte();
    }

    private static byte[] bytes(Object array) {
        return array instanceof byte[] bytes ? bytes : direct();
    }

    private static int index(long offset) {
        return (int) (offset - firstByte());
    }

    @Alias("java/nio/HeapByteBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstByte();

    @Alias("java/nio/HeapCharBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstChar();

    @Alias("java/nio/HeapShortBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstShort();

    @Alias("java/nio/HeapIntBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstInt();

    @Alias("java/nio/HeapLongBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstLong();

    @Alias("java/nio/HeapFloatBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstFloat();

    @Alias("java/nio/HeapDoubleBuffer.ARRAY_BASE_OFFSET:J")
    private static native long firstDouble();

    @Refuses(
            what = "a direct buffer, or other memory outside the heap,",
            help = "use an array, or ByteBuffer.allocate or wrap")
    static native byte[] direct();
}
