package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.jni.Abi;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;

/**
 * What never changes of a {@code Buffer} or a {@code MemorySegment}.
 *
 * @param array null unless it shows one of the heap's
 * @param start the address of its first byte, or that byte's offset in the array
 * @param hasMemory false for a buffer that wraps a text
 * @param session that of its arena, or null
 */
public record View(
        boolean isSegment,
        Object array,
        long start,
        long bytes,
        boolean hasMemory,
        boolean isReadOnly,
        boolean swaps,
        int alignMask,
        Object session) {
    private static final String SEGMENT = "jdk.internal.foreign.AbstractMemorySegmentImpl";
    private static final int MOST_ALIGNMENT = 1 << 30;

    /** Whether the class itself has the {@link Abi#VIEW_FIELDS}. */
    static boolean declaresFields(Class<?> type) {
        return type == Buffer.class || type.getName().equals(SEGMENT);
    }

    /** Those fields, of which the first is the memory; or none if the class is not that of a view. */
    public static List<Member> fieldsOf(Class<?> type) {
        for (Class<?> owner = type; owner != null && owner.getClassLoader() == null; owner = owner.getSuperclass()) {
            if (declaresFields(owner) && (owner == Buffer.class || Sessions.ARE_SUPPORTED)) {
                return Layout.of(owner).ofView();
            }
        }
        return List.of();
    }

    public static boolean isView(Object object) {
        return !fieldsOf(object.getClass()).isEmpty();
    }

    public static View of(Object view) {
        try {
            return view instanceof Buffer buffer ? Buffers.describe(buffer) : Segments.describe(view);
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    /** What the JDK throws for this access of a segment, its alignment and its arena apart; or null. */
    public static RuntimeException objection(Object segment, long offset, long bytes, boolean onlyReads) {
        try {
            Segments.CHECK_ACCESS.invoke(segment, offset, bytes, onlyReads);
            return null;
        } catch (RuntimeException objection) {
            return objection;
        } catch (Throwable e) {
            throw Throwables.rethrow(e);
        }
    }

    public long end() {
        return start + bytes;
    }

    /** Whether it shows any memory outside the heap. */
    public boolean isNative() {
        return hasMemory && array == null && bytes > 0;
    }

    /** How many bytes of its array, or of the {@link NativeMemory} that holds it, come before it. */
    public long offsetIn(Object memory) {
        return start
                - (memory instanceof NativeMemory outside ? outside.address : Raw.arrayBaseOffset(memory.getClass()));
    }

    /** The value on a device of one of its {@linkplain #fieldsOf fields}, given the two that differ between launches. */
    public long valueOf(Member field, long memory, int refusal) {
        return switch (field.name()) {
            case "$memory" -> memory;
            case "$start" -> start;
            case "$refusal" -> refusal;
            case "$isFromHost" -> hasMemory ? 1 : 0;
            case "$isReadOnly" -> isReadOnly ? 1 : 0;
            case "$swaps" -> swaps ? 1 : 0;
            case "$alignMask" -> alignMask;
            case "$alignment" -> Long.lowestOneBit(start | alignMask | MOST_ALIGNMENT);
            case "$count1" -> count(Byte.BYTES);
            case "$count2" -> count(Short.BYTES);
            case "$count4" -> count(Integer.BYTES);
            case "$count8" -> count(Long.BYTES);
            default -> throw new IllegalArgumentException(field.name());
        };
    }

    public int count(int width) {
        return (int) Math.min(bytes / width, Integer.MAX_VALUE);
    }

    /** Writes all those fields into an object in a device's layout. */
    public void stage(List<Member> fields, long target, long memory, int refusal) {
        for (Member field : fields) {
            Raw.putBits(null, target + field.deviceOffset(), field.width(), valueOf(field, memory, refusal));
        }
    }

    private static MethodHandle getter(Class<?> result, Class<?> owner, String name) {
        return Internals.method(name, owner).asType(MethodType.methodType(result, Object.class));
    }

    private static final class Buffers {
        static final long ADDRESS = Raw.objectFieldOffset(Buffer.class, "address");
        static final long SEGMENT = Raw.objectFieldOffset(Buffer.class, "segment");
        static final MethodHandle BASE = getter(Object.class, Buffer.class, "base");

        static View describe(Buffer buffer) throws Throwable {
            Object array = (Object) BASE.invokeExact((Object) buffer);
            Object segment = buffer.isDirect() ? Raw.getReference(buffer, SEGMENT) : null;
            if (segment != null && !Sessions.ARE_SUPPORTED) {
                throw new DeviceException("A buffer that was made from a memory segment needs JDK 22 or later");
            }
            int width = 1;
            ByteOrder order = null;
            if (buffer instanceof ShortBuffer || buffer instanceof CharBuffer) {
                width = Short.BYTES;
                order = buffer instanceof ShortBuffer shorts ? shorts.order() : ((CharBuffer) buffer).order();
            } else if (buffer instanceof IntBuffer || buffer instanceof FloatBuffer) {
                width = Integer.BYTES;
                order = buffer instanceof IntBuffer ints ? ints.order() : ((FloatBuffer) buffer).order();
            } else if (!(buffer instanceof ByteBuffer)) {
                width = Long.BYTES;
                order = buffer instanceof LongBuffer longs ? longs.order() : ((DoubleBuffer) buffer).order();
            }
            return new View(
                    false,
                    array,
                    Raw.getLong(buffer, ADDRESS),
                    (long) buffer.capacity() * width,
                    array != null || buffer.isDirect(),
                    buffer.isReadOnly(),
                    order == ByteOrder.BIG_ENDIAN,
                    0,
                    segment == null ? null : Raw.getReference(segment, Segments.SCOPE));
        }
    }

    private static final class Segments {
        static final Class<?> TYPE = Internals.jdkClass(SEGMENT);
        static final long LENGTH = Raw.objectFieldOffset(TYPE, "length");
        static final long READ_ONLY = Raw.objectFieldOffset(TYPE, "readOnly");
        static final long SCOPE = Raw.objectFieldOffset(TYPE, "scope");
        static final MethodHandle BASE = getter(Object.class, TYPE, "unsafeGetBase");
        static final MethodHandle START = getter(long.class, TYPE, "unsafeGetOffset");
        static final MethodHandle ALIGN_MASK = getter(long.class, TYPE, "maxAlignMask");
        static final MethodHandle CHECK_ACCESS =
                Internals.method("checkAccess", TYPE, long.class, long.class, boolean.class);

        static View describe(Object segment) throws Throwable {
            Object array = (Object) BASE.invokeExact(segment);
            return new View(
                    true,
                    array,
                    (long) START.invokeExact(segment),
                    Raw.getLong(segment, LENGTH),
                    true,
                    Raw.getByte(segment, READ_ONLY) != 0,
                    false,
                    (int) (long) ALIGN_MASK.invokeExact(segment),
                    array == null ? Raw.getReference(segment, SCOPE) : null);
        }
    }
}
