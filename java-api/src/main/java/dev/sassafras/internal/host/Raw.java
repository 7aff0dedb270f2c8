package dev.sassafras.internal.host;

/**
 * The JDK's internal {@code Unsafe}, and a few more of its private methods, which {@code java-mirror} lists. Unlike {@code
 * sun.misc.Unsafe} it serves records and hidden classes, and never warns. The JIT turns a call into one instruction.
 *
 * <p>With a null base, an offset is an address. Nothing is checked.
 */
public final class Raw extends PrivateMethods {
    /** The size of an element of an array of references. */
    public static final int REFERENCE_BYTES =
            (int) Internals.staticValue(Internals.UNSAFE, "ARRAY_OBJECT_INDEX_SCALE", int.class);

    private Raw() {}

    /** Reads 1, 2, 4 or 8 bytes into the low bits of the result; the others are zero. */
    public static long getBits(Object base, long offset, int width) {
        return switch (width) {
            case 8 -> getLong(base, offset);
            case 4 -> Integer.toUnsignedLong(getInt(base, offset));
            case 2 -> Short.toUnsignedLong(getShort(base, offset));
            default -> Byte.toUnsignedLong(getByte(base, offset));
        };
    }

    /** Writes the low 1, 2, 4 or 8 bytes. */
    public static void putBits(Object base, long offset, int width, long bits) {
        switch (width) {
            case 8 -> putLong(base, offset, bits);
            case 4 -> putInt(base, offset, (int) bits);
            case 2 -> putShort(base, offset, (short) bits);
            default -> putByte(base, offset, (byte) bits);
        }
    }

    /** Of the low 1, 2, 4 or 8 bytes. */
    public static boolean compareAndSetBits(Object base, long offset, int width, long expected, long bits) {
        return switch (width) {
            case 8 -> compareAndSetLong(base, offset, expected, bits);
            case 4 -> compareAndSetInt(base, offset, (int) expected, (int) bits);
            case 2 -> compareAndSetShort(base, offset, (short) expected, (short) bits);
            default -> compareAndSetByte(base, offset, (byte) expected, (byte) bits);
        };
    }
}
