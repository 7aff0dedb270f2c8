package dev.sassafras.internal.host;

import dev.sassafras.internal.Throwables;
import java.lang.invoke.MethodHandle;

/** More of {@link Raw}, which most launches never link. */
public final class RawAtomics {
    private static final MethodHandle BYTE = compareAndSet("Byte", byte.class);
    private static final MethodHandle SHORT = compareAndSet("Short", short.class);
    private static final MethodHandle INT = compareAndSet("Int", int.class);
    private static final MethodHandle REFERENCE = compareAndSet("Reference", Object.class);
    private static final MethodHandle SHOULD_BE_INITIALIZED =
            Raw.bind(boolean.class, "shouldBeInitialized", Class.class);

    /** The size of an element of an array of references. */
    public static final int REFERENCE_BYTES =
            (int) Internals.staticValue(Raw.UNSAFE, "ARRAY_OBJECT_INDEX_SCALE", int.class);

    private RawAtomics() {}

    /** Of the low 1, 2, 4 or 8 bytes. */
    public static boolean compareAndSetBits(Object base, long offset, int width, long expected, long bits) {
        try {
            return switch (width) {
                case 8 -> Raw.compareAndSetLong(base, offset, expected, bits);
                case 4 -> (boolean) INT.invokeExact(base, offset, (int) expected, (int) bits);
                case 2 -> (boolean) SHORT.invokeExact(base, offset, (short) expected, (short) bits);
                default -> (boolean) BYTE.invokeExact(base, offset, (byte) expected, (byte) bits);
            };
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static boolean compareAndSetReference(Object base, long offset, Object expected, Object value) {
        try {
            return (boolean) REFERENCE.invokeExact(base, offset, expected, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    /** Whether its initialiser has ended, and without failing. */
    public static boolean isInitialized(Class<?> type) {
        try {
            return !(boolean) SHOULD_BE_INITIALIZED.invokeExact(type);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    private static MethodHandle compareAndSet(String kind, Class<?> type) {
        return Raw.bind(boolean.class, "compareAndSet".concat(kind), Object.class, long.class, type, type);
    }
}
