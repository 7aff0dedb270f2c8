package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;

/** The parts of strings, and of numbers as text, that use the host's layout, its threads or regular expressions. */
final class Strings {
    private Strings() {}

    @AlwaysInline
    @Replaces("jdk/internal/misc/Unsafe.allocateUninitializedArray(Ljava/lang/Class;I)Ljava/lang/Object;")
    static Object newBytes(Object unsafe, Class<?> component, int length) {
        if (component != byte.class) {
            otherComponent();
        }
        return new byte[length];
    }

    @Refuses(what = "Unsafe.allocateUninitializedArray", help = "make the array with new")
    private static native void otherComponent();

    @Unchecked
    @Replaces(value = "jdk/internal/util/DecimalDigits.uncheckedPutCharLatin1([BII)V", since = 25)
    static void putLatin1(byte[] text, int index, int letter) {
        text[index] = (byte) letter;
    }

    @Unchecked
    @Replaces(value = "jdk/internal/util/DecimalDigits.uncheckedPutCharUTF16([BII)V", since = 25)
    static void putUtf16(byte[] text, int index, int letter) {
        text[2 * index] = (byte) letter;
        text[2 * index + 1] = (byte) (letter >> Byte.SIZE);
    }

    @Replaces(value = "jdk/internal/util/ByteArrayLittleEndian.setInt([BII)V", since = 25)
    static void putInt(byte[] text, int index, int letters) {
        for (int k = 0; k < Integer.BYTES; k++) {
            text[index + k] = (byte) (letters >> k * Byte.SIZE);
        }
    }

    @Replaces(value = "jdk/internal/util/ByteArrayLittleEndian.setLong([BIJ)V", since = 25)
    static void putLong(byte[] text, int index, long letters) {
        putInt(text, index, (int) letters);
        putInt(text, index + Integer.BYTES, (int) (letters >> Integer.SIZE));
    }

    // The JDK keeps one of each of these buffers for each thread.

    @Replaces(
            "jdk/internal/math/FloatingDecimal.getBinaryToASCIIBuffer()Ljdk/internal/math/FloatingDecimal$BinaryToASCIIBuffer;")
    @Alias("jdk/internal/math/FloatingDecimal$BinaryToASCIIBuffer.<init>()V")
    static native Object newConverter();

    @Replaces(value = "jdk/internal/math/FormattedFloatingDecimal.getBuffer()[C", before = 21)
    static char[] newDigits() {
        return new char[20];
    }

    /** The compiler calls this for {@code split} with a literal that matches just its own last character. */
    static String[] split(String text, String regex) {
        return split(text, regex, 0);
    }

    static String[] split(String text, String regex, int limit) {
        char separator = regex.charAt(regex.length() - 1);
        int count = 1;
        int countWithoutEmptyTail = 0;
        for (int k = 0; k < text.length() && count != limit; k++) {
            if (text.charAt(k) == separator) {
                count++;
            } else {
                countWithoutEmptyTail = count;
            }
        }
        if (count == 1) {
            return new String[] {text};
        }
        String[] parts = new String[limit == 0 ? countWithoutEmptyTail : count];
        for (int part = 0, start = 0; part < parts.length; part++) {
            int end = part == count - 1 ? text.length() : text.indexOf(separator, start);
            parts[part] = text.substring(start, end);
            start = end + 1;
        }
        return parts;
    }
}
