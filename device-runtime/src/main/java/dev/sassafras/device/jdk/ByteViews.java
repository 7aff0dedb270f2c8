package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;

/** Wider numbers in an array of bytes. The compiler calls these for a {@code byteArrayViewVarHandle}. */
final class ByteViews {
    private ByteViews() {}

    static short getS(byte[] bytes, int index, boolean isBigEndian) {
        return (short) load(bytes, shortIndex(bytes, index), Short.BYTES, isBigEndian);
    }

    static char getC(byte[] bytes, int index, boolean isBigEndian) {
        return (char) getS(bytes, index, isBigEndian);
    }

    static int getI(byte[] bytes, int index, boolean isBigEndian) {
        return (int) load(bytes, intIndex(bytes, index), Integer.BYTES, isBigEndian);
    }

    static long getJ(byte[] bytes, int index, boolean isBigEndian) {
        return load(bytes, longIndex(bytes, index), Long.BYTES, isBigEndian);
    }

    static float getF(byte[] bytes, int index, boolean isBigEndian) {
        return Float.intBitsToFloat(getI(bytes, index, isBigEndian));
    }

    static double getD(byte[] bytes, int index, boolean isBigEndian) {
        return Double.longBitsToDouble(getJ(bytes, index, isBigEndian));
    }

    static void set(byte[] bytes, int index, short value, boolean isBigEndian) {
        store(bytes, shortIndex(bytes, index), Short.BYTES, value, isBigEndian);
    }

    static void set(byte[] bytes, int index, char value, boolean isBigEndian) {
        set(bytes, index, (short) value, isBigEndian);
    }

    static void set(byte[] bytes, int index, int value, boolean isBigEndian) {
        store(bytes, intIndex(bytes, index), Integer.BYTES, value, isBigEndian);
    }

    static void set(byte[] bytes, int index, long value, boolean isBigEndian) {
        store(bytes, longIndex(bytes, index), Long.BYTES, value, isBigEndian);
    }

    static void set(byte[] bytes, int index, float value, boolean isBigEndian) {
        set(bytes, index, Float.floatToRawIntBits(value), isBigEndian);
    }

    static void set(byte[] bytes, int index, double value, boolean isBigEndian) {
        set(bytes, index, Double.doubleToRawLongBits(value), isBigEndian);
    }

    @AlwaysInline
    static long load(byte[] bytes, int index, int width, boolean isBigEndian) {
        long bits = 0;
        for (int k = 0; k < width; k++) {
            bits |= (bytes[index + k] & 0xffL) << k * Byte.SIZE;
        }
        return isBigEndian ? swap(bits, width) : bits;
    }

    @AlwaysInline
    static void store(byte[] bytes, int index, int width, long value, boolean isBigEndian) {
        long bits = isBigEndian ? swap(value, width) : value;
        for (int k = 0; k < width; k++) {
            bytes[index + k] = (byte) (bits >> k * Byte.SIZE);
        }
    }

    @AlwaysInline
    static long swap(long bits, int width) {
        return Long.reverseBytes(bits) >>> Long.SIZE - width * Byte.SIZE;
    }

    // The handles' own checks, whose exceptions differ by release.

    @Alias("java/lang/invoke/VarHandleByteArrayAsShorts$ArrayHandle.index([BI)I")
    private static native int shortIndex(byte[] bytes, int index);

    @Alias("java/lang/invoke/VarHandleByteArrayAsInts$ArrayHandle.index([BI)I")
    private static native int intIndex(byte[] bytes, int index);

    @Alias("java/lang/invoke/VarHandleByteArrayAsLongs$ArrayHandle.index([BI)I")
    private static native int longIndex(byte[] bytes, int index);
}
