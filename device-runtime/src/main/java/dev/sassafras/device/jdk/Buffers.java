package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Refuses;

/** Arrays of numbers, by offsets in the host's layout, as heap buffers and segments keep them. */
final class Buffers {
    private Buffers() {}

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
        return (byte[]) array;
    }

    static int index(long offset) {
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
            what = "this atomic or unsafe access to a direct buffer, or other memory outside the heap,",
            help = "use the methods of a buffer or a segment, or an array")
    static native void direct();
}
