package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Raw;
import java.nio.Buffer;

/**
 * What the JDK's buffers and segments do through {@code ScopedMemoryAccess}; the compiler calls these by their names. A
 * place is a view, and then an array with an offset in the host's layout, or null with an address of the host's. An
 * array that is no view's has null for its view.
 */
final class Memory {
    private static final String BUFFER = "java/nio/Buffer.";
    static final String SEGMENT = "jdk/internal/foreign/AbstractMemorySegmentImpl.";
    private static final int CLOSED = 1;

    private Memory() {}

    /** The compiler answers it. */
    static native boolean hasHandler();

    /** For a new view of the parent's memory. */
    @AlwaysInline
    static void inherit(Object view, Object parent) {
        if (parent == null) {
            return;
        } else if (isSegment(view)) {
            segmentMemory(view, memory(parent));
            segmentStart(view, start(parent));
            segmentRefusal(view, refusal(parent));
        } else {
            bufferMemory(view, memory(parent));
            bufferStart(view, start(parent));
            bufferRefusal(view, refusal(parent));
        }
    }

    @AlwaysInline
    static void requireOpen(Object view) {
        if (Raw.jdkRelease() >= 22 && view != null && refusal(view) != 0) {
            throw refusal(view) == CLOSED
                    ? new IllegalStateException("Already closed")
                    : wrongThread("Attempted access outside owning thread");
        }
    }

    /** The result's other bits are zero. */
    @AlwaysInline
    static long load(Object view, Object array, long offset, int width, boolean isBigEndian) {
        requireOpen(view);
        long bits = read(view, array, offset, width);
        return isBigEndian ? ByteViews.swap(bits, width) : bits;
    }

    @AlwaysInline
    static void store(Object view, Object array, long offset, int width, boolean isBigEndian, long bits) {
        requireOpen(view);
        write(view, array, offset, width, isBigEndian ? ByteViews.swap(bits, width) : bits);
    }

    static void copyMemory(
            Object fromView, Object toView, Object from, long fromOffset, Object to, long toOffset, long bytes) {
        if (from instanceof byte[] source && to instanceof byte[] target) {
            System.arraycopy(source, Buffers.index(fromOffset), target, Buffers.index(toOffset), (int) bytes);
            return;
        }
        int width = Math.max(Buffers.width(from), Buffers.width(to));
        // A segment of an array may begin or end within an element.
        width = (bytes & width - 1) == 0 ? width : 1;
        // A buffer that compacts itself names its session once.
        copy(
                fromView,
                toView == null && to == null ? fromView : toView,
                from,
                fromOffset,
                to,
                toOffset,
                bytes,
                width,
                false);
    }

    static void copySwapMemory(
            Object fromView,
            Object toView,
            Object from,
            long fromOffset,
            Object to,
            long toOffset,
            long bytes,
            long width) {
        copy(fromView, toView, from, fromOffset, to, toOffset, bytes, (int) width, true);
    }

    static void setMemory(Object view, Object array, long offset, long bytes, byte value) {
        requireOpen(view);
        int width = (bytes & Buffers.width(array) - 1) == 0 ? Buffers.width(array) : 1;
        for (long done = 0; done < bytes; done += width) {
            write(view, array, offset + done, width, (value & 0xffL) * 0x0101010101010101L);
        }
    }

    /** The index of the first element whose bits differ, or the complement of the 0 elements that are left. */
    static int vectorizedMismatch(
            Object aView, Object bView, Object a, long aOffset, Object b, long bOffset, int length, int shift) {
        return (int) mismatch(aView, bView, a, aOffset, b, bOffset, length, shift);
    }

    static long vectorizedMismatchLargeForBytes(
            Object aView, Object bView, Object a, long aOffset, Object b, long bOffset, long length) {
        return mismatch(aView, bView, a, aOffset, b, bOffset, length, 0);
    }

    private static long mismatch(
            Object aView, Object bView, Object a, long aOffset, Object b, long bOffset, long length, int shift) {
        requireOpen(aView);
        requireOpen(bView);
        for (long k = 0; k < length; k++) {
            long at = k << shift;
            if (read(aView, a, aOffset + at, 1 << shift) != read(bView, b, bOffset + at, 1 << shift)) {
                return k;
            }
        }
        return ~0;
    }

    private static void copy(
            Object fromView,
            Object toView,
            Object from,
            long fromOffset,
            Object to,
            long toOffset,
            long bytes,
            int width,
            boolean swaps) {
        requireOpen(fromView);
        requireOpen(toView);
        // The two may overlap.
        boolean isBackwards = toOffset > fromOffset;
        for (long done = 0; done < bytes; done += width) {
            long at = isBackwards ? bytes - width - done : done;
            long bits = read(fromView, from, fromOffset + at, width);
            write(toView, to, toOffset + at, width, swaps ? ByteViews.swap(bits, width) : bits);
        }
    }

    @AlwaysInline
    private static long read(Object view, Object array, long offset, int width) {
        if (array != null || view == null) {
            return isSegment(view) ? Offsets.load(array, offset, width) : Buffers.load(array, offset, width);
        }
        Object memory = memory(view);
        long at = offset - start(view);
        return switch (width) {
            case Byte.BYTES -> Byte.toUnsignedLong(Raw.loadViewByte(memory, at));
            case Short.BYTES -> Short.toUnsignedLong(Raw.loadViewShort(memory, at));
            case Integer.BYTES -> Integer.toUnsignedLong(Raw.loadViewInt(memory, at));
            default -> Raw.loadViewLong(memory, at);
        };
    }

    @AlwaysInline
    private static void write(Object view, Object array, long offset, int width, long bits) {
        if (array != null || view == null) {
            if (isSegment(view)) {
                Offsets.store(array, offset, width, bits);
            } else {
                Buffers.store(array, offset, width, bits);
            }
            return;
        }
        Object memory = memory(view);
        long at = offset - start(view);
        switch (width) {
            case Byte.BYTES -> Raw.storeView(memory, at, (byte) bits);
            case Short.BYTES -> Raw.storeView(memory, at, (short) bits);
            case Integer.BYTES -> Raw.storeView(memory, at, (int) bits);
            default -> Raw.storeView(memory, at, bits);
        }
    }

    @AlwaysInline
    private static boolean isSegment(Object view) {
        return Raw.jdkRelease() >= 22 && view != null && !(view instanceof Buffer);
    }

    @AlwaysInline
    private static Object memory(Object view) {
        return isSegment(view) ? segmentMemory(view) : bufferMemory(view);
    }

    @AlwaysInline
    private static long start(Object view) {
        return isSegment(view) ? segmentStart(view) : bufferStart(view);
    }

    @AlwaysInline
    private static int refusal(Object view) {
        return isSegment(view) ? segmentRefusal(view) : bufferRefusal(view);
    }

    @Alias(BUFFER + "$memory:Ljava/lang/Object;")
    private static native Object bufferMemory(Object view);

    @Alias(BUFFER + "$memory:Ljava/lang/Object;")
    private static native void bufferMemory(Object view, Object value);

    @Alias(BUFFER + "$start:J")
    private static native long bufferStart(Object view);

    @Alias(BUFFER + "$start:J")
    private static native void bufferStart(Object view, long value);

    @Alias(BUFFER + "$refusal:I")
    private static native int bufferRefusal(Object view);

    @Alias(BUFFER + "$refusal:I")
    private static native void bufferRefusal(Object view, int value);

    @Alias(value = SEGMENT + "$memory:Ljava/lang/Object;", since = 22)
    private static native Object segmentMemory(Object view);

    @Alias(value = SEGMENT + "$memory:Ljava/lang/Object;", since = 22)
    private static native void segmentMemory(Object view, Object value);

    @Alias(value = SEGMENT + "$start:J", since = 22)
    private static native long segmentStart(Object view);

    @Alias(value = SEGMENT + "$start:J", since = 22)
    private static native void segmentStart(Object view, long value);

    @Alias(value = SEGMENT + "$refusal:I", since = 22)
    private static native int segmentRefusal(Object view);

    @Alias(value = SEGMENT + "$refusal:I", since = 22)
    private static native void segmentRefusal(Object view, int value);

    @Alias(value = "java/lang/WrongThreadException.<init>(Ljava/lang/String;)V", since = 22)
    private static native RuntimeException wrongThread(String message);
}
