package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.BySpecification;
import dev.sassafras.device.Replaces;
import java.nio.ByteOrder;
import java.util.Objects;

/** A segment's {@code get} and {@code set}, without the method handles of the JDK's way. */
@BySpecification
final class Segments {
    private static final String SEGMENT = Memory.SEGMENT;
    private static final String LAYOUTS = "jdk/internal/foreign/layout/";
    private static final int MOST_ALIGNMENT = 1 << 30;

    private Segments() {}

    @AlwaysInline
    static int alignment(Object layout) {
        Objects.requireNonNull(layout);
        return (int) Math.min(byteAlignment(layout), MOST_ALIGNMENT);
    }

    @AlwaysInline
    static int swaps(Object layout) {
        return order(layout) == ByteOrder.BIG_ENDIAN ? 1 : 0;
    }

    @AlwaysInline
    static long get(Object segment, long place, int width, boolean countsBytes, int alignment, boolean swaps) {
        long offset = checkedOffset(segment, place, width, countsBytes, alignment, true);
        return Memory.load(segment, base(segment), offset, width, swaps);
    }

    @AlwaysInline
    static void set(
            Object segment, long place, int width, boolean countsBytes, int alignment, boolean swaps, long bits) {
        long offset = checkedOffset(segment, place, width, countsBytes, alignment, false);
        Memory.store(segment, base(segment), offset, width, swaps, bits);
    }

    @Replaces(value = SEGMENT + "checkBounds(JJ)V", since = 22)
    static void checkBounds(Object segment, long offset, long bytes) {
        if (offset < 0 || bytes < 0 || offset > length(segment) - bytes) {
            throw new IndexOutOfBoundsException("Out of bound access on segment " + describe(segment)
                    + "; new offset = " + offset + "; new length = " + bytes);
        }
    }

    /** Returns it as {@link Memory} takes it. */
    @AlwaysInline
    private static long checkedOffset(
            Object segment, long place, int width, boolean countsBytes, int alignment, boolean onlyReads) {
        if (!countsBytes && alignment > width) {
            throw new IllegalArgumentException("Layout alignment greater than its size");
        }
        long offset = countsBytes ? place : place * width;
        checkAccess(segment, offset, width, onlyReads);
        if (!isAligned(segment, offset, alignment)) {
            throw new IllegalArgumentException("Target offset " + offset + " is incompatible with alignment constraint "
                    + alignment + " for segment " + describe(segment));
        }
        return start(segment) + offset;
    }

    /** Its {@code toString} would bring in that of every class, for its array. */
    private static String describe(Object segment) {
        Object array = base(segment);
        String kind = array == null
                ? isMapped(segment) ? "mapped" : "native"
                : "heap, heapBase: " + array.getClass().getName() + "@"
                        + Integer.toHexString(System.identityHashCode(array));
        return "MemorySegment{ kind: " + kind + ", address: 0x" + Long.toHexString(address(segment)) + ", byteSize: "
                + length(segment) + " }";
    }

    @Alias(value = LAYOUTS + "AbstractLayout.byteAlignment:J", since = 22)
    private static native long byteAlignment(Object layout);

    @Alias(value = LAYOUTS + "ValueLayouts$AbstractValueLayout.order:Ljava/nio/ByteOrder;", since = 22)
    private static native ByteOrder order(Object layout);

    @Alias(value = SEGMENT + "length:J", since = 22)
    private static native long length(Object segment);

    @Alias(value = SEGMENT + "unsafeGetBase()Ljava/lang/Object;", since = 22)
    private static native Object base(Object segment);

    @Alias(value = SEGMENT + "unsafeGetOffset()J", since = 22)
    private static native long start(Object segment);

    @Alias(value = SEGMENT + "address()J", since = 22)
    private static native long address(Object segment);

    @Alias(value = SEGMENT + "isMapped()Z", since = 22)
    private static native boolean isMapped(Object segment);

    @Alias(value = SEGMENT + "checkAccess(JJZ)V", since = 22)
    private static native void checkAccess(Object segment, long offset, long bytes, boolean onlyReads);

    @Alias(value = SEGMENT + "isAlignedForElement(JJ)Z", since = 22)
    private static native boolean isAligned(Object segment, long offset, long alignment);
}
