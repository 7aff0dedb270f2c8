package dev.sassafras.internal.host;

import dev.sassafras.internal.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;

/**
 * The JDK's internal {@code Unsafe}, whose methods these are. Unlike {@code sun.misc.Unsafe} it serves records and
 * hidden classes, and never warns. Each handle is a constant, so the JIT turns a call into one instruction.
 *
 * <p>With a null base, an offset is an address. Nothing is checked.
 */
public final class Raw {
    static final Class<?> UNSAFE = Internals.jdkClass("jdk.internal.misc.Unsafe");
    private static final Object INSTANCE = Internals.staticValue(UNSAFE, "theUnsafe", UNSAFE);

    private static final MethodHandle GET_BYTE = bind(byte.class, "getByte", Object.class, long.class);
    private static final MethodHandle PUT_BYTE = bind(void.class, "putByte", Object.class, long.class, byte.class);
    private static final MethodHandle GET_SHORT = bind(short.class, "getShort", Object.class, long.class);
    private static final MethodHandle PUT_SHORT = bind(void.class, "putShort", Object.class, long.class, short.class);
    private static final MethodHandle GET_INT = bind(int.class, "getInt", Object.class, long.class);
    private static final MethodHandle PUT_INT = bind(void.class, "putInt", Object.class, long.class, int.class);
    private static final MethodHandle GET_LONG = bind(long.class, "getLong", Object.class, long.class);
    private static final MethodHandle PUT_LONG = bind(void.class, "putLong", Object.class, long.class, long.class);
    private static final MethodHandle GET_REFERENCE = bind(Object.class, "getReference", Object.class, long.class);
    private static final MethodHandle PUT_REFERENCE =
            bind(void.class, "putReference", Object.class, long.class, Object.class);
    private static final MethodHandle COMPARE_AND_SET_LONG =
            bind(boolean.class, "compareAndSetLong", Object.class, long.class, long.class, long.class);
    private static final MethodHandle COPY_MEMORY =
            bind(void.class, "copyMemory", Object.class, long.class, Object.class, long.class, long.class);
    private static final MethodHandle SET_MEMORY = bind(void.class, "setMemory", long.class, long.class, byte.class);
    private static final MethodHandle REALLOCATE_MEMORY = bind(long.class, "reallocateMemory", long.class, long.class);
    private static final MethodHandle FREE_MEMORY = bind(void.class, "freeMemory", long.class);
    private static final MethodHandle ALLOCATE_INSTANCE = bind(Object.class, "allocateInstance", Class.class);
    private static final MethodHandle ARRAY_BASE_OFFSET = bind(long.class, "arrayBaseOffset", Class.class);
    private static final MethodHandle OBJECT_FIELD_OFFSET = bind(long.class, "objectFieldOffset", Field.class);
    private static final MethodHandle STATIC_FIELD_OFFSET = bind(long.class, "staticFieldOffset", Field.class);
    private static final MethodHandle NAMED_FIELD_OFFSET =
            bind(long.class, "objectFieldOffset", Class.class, String.class);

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

    public static byte getByte(Object base, long offset) {
        try {
            return (byte) GET_BYTE.invokeExact(base, offset);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void putByte(Object base, long offset, byte value) {
        try {
            PUT_BYTE.invokeExact(base, offset, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static short getShort(Object base, long offset) {
        try {
            return (short) GET_SHORT.invokeExact(base, offset);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void putShort(Object base, long offset, short value) {
        try {
            PUT_SHORT.invokeExact(base, offset, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static int getInt(Object base, long offset) {
        try {
            return (int) GET_INT.invokeExact(base, offset);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void putInt(Object base, long offset, int value) {
        try {
            PUT_INT.invokeExact(base, offset, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static long getLong(Object base, long offset) {
        try {
            return (long) GET_LONG.invokeExact(base, offset);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void putLong(Object base, long offset, long value) {
        try {
            PUT_LONG.invokeExact(base, offset, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static Object getReference(Object base, long offset) {
        try {
            return GET_REFERENCE.invokeExact(base, offset);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void putReference(Object base, long offset, Object value) {
        try {
            PUT_REFERENCE.invokeExact(base, offset, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static boolean compareAndSetLong(Object base, long offset, long expected, long value) {
        try {
            return (boolean) COMPARE_AND_SET_LONG.invokeExact(base, offset, expected, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void copyMemory(Object sourceBase, long source, Object targetBase, long target, long bytes) {
        try {
            COPY_MEMORY.invokeExact(sourceBase, source, targetBase, target, bytes);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void setMemory(long address, long bytes, byte value) {
        try {
            SET_MEMORY.invokeExact(address, bytes, value);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static long reallocateMemory(long address, long bytes) {
        try {
            return (long) REALLOCATE_MEMORY.invokeExact(address, bytes);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static void freeMemory(long address) {
        try {
            FREE_MEMORY.invokeExact(address);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static Object allocateInstance(Class<?> type) {
        try {
            return ALLOCATE_INSTANCE.invokeExact(type);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static long arrayBaseOffset(Class<?> arrayType) {
        try {
            return (long) ARRAY_BASE_OFFSET.invokeExact(arrayType);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static long objectFieldOffset(Field field) {
        try {
            return (long) OBJECT_FIELD_OFFSET.invokeExact(field);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static long staticFieldOffset(Field field) {
        try {
            return (long) STATIC_FIELD_OFFSET.invokeExact(field);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public static long namedFieldOffset(Class<?> owner, String name) {
        try {
            return (long) NAMED_FIELD_OFFSET.invokeExact(owner, name);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    /** The result is converted because some of these methods return an int in one release and a long in another. */
    static MethodHandle bind(Class<?> result, String name, Class<?>... parameters) {
        MethodHandle method = Internals.method(UNSAFE, name, parameters).bindTo(INSTANCE);
        return method.asType(method.type().changeReturnType(result));
    }
}
