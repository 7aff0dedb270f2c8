package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;

/**
 * The methods of {@code StringBuilder} that concatenation uses. Nearly every kernel reaches them, if only for an
 * exception's message, and the JDK's own are five times the code: their checks make messages in turn.
 *
 * <p>Each works on the one array whose size it has tested, so threads that race for a builder stay within bounds.
 */
@Unchecked
final class Builders {
    private static final byte LATIN1 = 0;
    private static final byte UTF16 = 1;
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    private Builders() {}

    @NeverInline
    @Replaces("java/lang/StringBuilder.append(Ljava/lang/String;)Ljava/lang/StringBuilder;")
    static StringBuilder append(StringBuilder builder, String given) {
        String text = given == null ? "null" : given;
        byte[] letters = Messages.bytesOf(text);
        int textCoder = coderOf(text);
        int length = letters.length >> textCoder;
        int start = count(builder);
        int coder = coder(builder) | textCoder;
        byte[] bytes = extend(builder, start, length, coder);
        int done = coder == textCoder ? WordCopies.copyMost(letters, 0, bytes, start << coder, letters.length) : 0;
        for (int k = done >> coder; k < length; k++) {
            put(bytes, coder, start + k, get(letters, textCoder, k));
        }
        return builder;
    }

    @NeverInline
    @Replaces("java/lang/StringBuilder.append(C)Ljava/lang/StringBuilder;")
    static StringBuilder append(StringBuilder builder, char letter) {
        int start = count(builder);
        int coder = letter > 0xff ? UTF16 : coder(builder);
        put(extend(builder, start, 1, coder), coder, start, letter);
        return builder;
    }

    @Replaces("java/lang/StringBuilder.append(I)Ljava/lang/StringBuilder;")
    static StringBuilder append(StringBuilder builder, int number) {
        return append(builder, (long) number);
    }

    @NeverInline
    @Replaces("java/lang/StringBuilder.append(J)Ljava/lang/StringBuilder;")
    static StringBuilder append(StringBuilder builder, long number) {
        // The least long has no positive twin, so the digits come from the negative.
        long negative = number < 0 ? number : -number;
        int length = number < 0 ? 2 : 1;
        for (long rest = negative; rest <= -10; rest /= 10) {
            length++;
        }
        int start = count(builder);
        int coder = coder(builder);
        byte[] bytes = extend(builder, start, length, coder);
        for (int k = length - 1; k >= 0; k--) {
            long rest = negative / 10;
            put(bytes, coder, start + k, k == 0 && number < 0 ? '-' : '0' + (int) (rest * 10 - negative));
            negative = rest;
        }
        return builder;
    }

    /** A string is Latin-1 whenever it can be, and a builder need not be. */
    @NeverInline
    @Replaces("java/lang/StringBuilder.toString()Ljava/lang/String;")
    static String toString(StringBuilder builder) {
        byte[] bytes = bytes(builder);
        int coder = coder(builder);
        int length = Math.min(count(builder), bytes.length >> coder);
        int allBits = 0;
        for (int k = 0; coder == UTF16 && k < length; k++) {
            allBits |= bytes[2 * k + 1];
        }
        byte textCoder = allBits == 0 ? LATIN1 : UTF16;
        return Messages.newString(recode(bytes, coder, length, textCoder, length), textCoder);
    }

    /** Counts more letters in, and gives an array in the coder that has room for them. It grows as the JDK's does. */
    @NeverInline
    private static byte[] extend(StringBuilder builder, int start, int more, int coder) {
        byte[] bytes = bytes(builder);
        int oldCoder = coder(builder);
        int capacity = bytes.length >> oldCoder;
        long end = (long) start + more;
        if (end > capacity || coder != oldCoder) {
            long grown = (coder == oldCoder || doublesAsItWidens() ? 2L : 1L) * capacity + 2;
            long wanted = end > capacity ? Math.max(end, grown) : capacity;
            if (end > MAX_BYTES >> coder) {
                tooLong();
            }
            bytes = recode(
                    bytes, oldCoder, Math.min(start, capacity), coder, (int) Math.min(wanted, MAX_BYTES >> coder));
            bytes(builder, bytes);
            coder(builder, (byte) coder);
        }
        count(builder, (int) end);
        return bytes;
    }

    private static boolean doublesAsItWidens() {
        return true;
    }

    /** This JDK doubles the bytes, and widening alone does that. */
    @Replaces(value = "dev/sassafras/device/jdk/Builders.doublesAsItWidens()Z", since = 25)
    static boolean doublesOnlyItsBytes() {
        return false;
    }

    @NeverInline
    private static byte[] recode(byte[] bytes, int coder, int length, int newCoder, int capacity) {
        byte[] copy = new byte[capacity << newCoder];
        int done = coder == newCoder ? WordCopies.copyMost(bytes, 0, copy, 0, length << coder) : 0;
        for (int k = done >> coder; k < length; k++) {
            put(copy, newCoder, k, get(bytes, coder, k));
        }
        return copy;
    }

    @AlwaysInline
    private static int get(byte[] bytes, int coder, int index) {
        int low = bytes[index << coder] & 0xff;
        return coder == LATIN1 ? low : low | bytes[2 * index + 1] << Byte.SIZE;
    }

    @AlwaysInline
    private static void put(byte[] bytes, int coder, int index, int letter) {
        bytes[index << coder] = (byte) letter;
        if (coder != LATIN1) {
            bytes[2 * index + 1] = (byte) (letter >> Byte.SIZE);
        }
    }

    @Refuses(what = "a string of 2 GiB", help = "keep the text in several parts")
    private static native void tooLong();

    @Alias("java/lang/String.coder:B")
    private static native byte coderOf(String text);

    @Alias("java/lang/AbstractStringBuilder.value:[B")
    private static native byte[] bytes(StringBuilder builder);

    @Alias("java/lang/AbstractStringBuilder.value:[B")
    private static native void bytes(StringBuilder builder, byte[] bytes);

    /** The method makes the image depend on compact strings, which the field would not. */
    @Alias("java/lang/AbstractStringBuilder.getCoder()B")
    private static native byte coder(StringBuilder builder);

    @Alias("java/lang/AbstractStringBuilder.coder:B")
    private static native void coder(StringBuilder builder, byte coder);

    @Alias("java/lang/AbstractStringBuilder.count:I")
    private static native int count(StringBuilder builder);

    @Alias("java/lang/AbstractStringBuilder.count:I")
    private static native void count(StringBuilder builder, int count);
}
