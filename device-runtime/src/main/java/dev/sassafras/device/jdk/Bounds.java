package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;

/** The exceptions of {@code Objects.checkIndex} and its kin, without the boxes, lists and formats of the JDK's way. */
final class Bounds {
    private Bounds() {}

    @Replaces(
            "jdk/internal/util/Preconditions.outOfBoundsCheckIndex(Ljava/util/function/BiFunction;II)Ljava/lang/RuntimeException;")
    static RuntimeException badIndex(Object formatter, int index, int length) {
        return badIndex(formatter, (long) index, length);
    }

    @Replaces(
            "jdk/internal/util/Preconditions.outOfBoundsCheckIndex(Ljava/util/function/BiFunction;JJ)Ljava/lang/RuntimeException;")
    static RuntimeException badIndex(Object formatter, long index, long length) {
        return exception(formatter, Messages.fill("Index # out of bounds for length #", index, length, 0));
    }

    @Replaces(
            "jdk/internal/util/Preconditions.outOfBoundsCheckFromToIndex(Ljava/util/function/BiFunction;III)Ljava/lang/RuntimeException;")
    static RuntimeException badFromToIndex(Object formatter, int from, int to, int length) {
        return badFromToIndex(formatter, (long) from, to, length);
    }

    @Replaces(
            "jdk/internal/util/Preconditions.outOfBoundsCheckFromToIndex(Ljava/util/function/BiFunction;JJJ)Ljava/lang/RuntimeException;")
    static RuntimeException badFromToIndex(Object formatter, long from, long to, long length) {
        return exception(formatter, Messages.fill("Range [#, #) out of bounds for length #", from, to, length));
    }

    @Replaces(
            "jdk/internal/util/Preconditions.outOfBoundsCheckFromIndexSize(Ljava/util/function/BiFunction;III)Ljava/lang/RuntimeException;")
    static RuntimeException badFromIndexSize(Object formatter, int from, int size, int length) {
        return badFromIndexSize(formatter, (long) from, size, length);
    }

    @Replaces(
            "jdk/internal/util/Preconditions.outOfBoundsCheckFromIndexSize(Ljava/util/function/BiFunction;JJJ)Ljava/lang/RuntimeException;")
    static RuntimeException badFromIndexSize(Object formatter, long from, long size, long length) {
        return exception(formatter, Messages.fill("Range [#, @ + #) out of bounds for length #", from, size, length));
    }

    /** The compiler calls this and the next for a check with a formatter that only one class of the JDK has. */
    static int checkBufferIndex(int index, int length, Object formatter) {
        if (index < 0 || index >= length) {
            throw new IndexOutOfBoundsException();
        }
        return index;
    }

    static int checkViewIndex(int index, int length, Object formatter) {
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException(
                    Messages.fill("Index # out of bounds for length #", index, length, 0));
        }
        return index;
    }

    private static RuntimeException exception(Object formatter, String message) {
        if (formatter != null) {
            if (Raw.jdkRelease() >= 18 && formatter == stringFormatter()) {
                return new StringIndexOutOfBoundsException(message);
            } else if (Raw.jdkRelease() >= 18 && formatter == arrayFormatter()) {
                return new ArrayIndexOutOfBoundsException(message);
            } else if (Raw.jdkRelease() < 18 || formatter != plainFormatter()) {
                otherFormatter();
            }
        }
        return new IndexOutOfBoundsException(message);
    }

    @Alias(value = "jdk/internal/util/Preconditions.SIOOBE_FORMATTER:Ljava/util/function/BiFunction;", since = 18)
    private static native Object stringFormatter();

    @Alias(value = "jdk/internal/util/Preconditions.AIOOBE_FORMATTER:Ljava/util/function/BiFunction;", since = 18)
    private static native Object arrayFormatter();

    @Alias(value = "jdk/internal/util/Preconditions.IOOBE_FORMATTER:Ljava/util/function/BiFunction;", since = 18)
    private static native Object plainFormatter();

    @Refuses(what = "the JDK's report of this index out of range", help = "check the index before the call")
    private static native void otherFormatter();
}
