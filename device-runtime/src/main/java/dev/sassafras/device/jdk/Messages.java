package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Unchecked;

/** Builds the messages of common exceptions in a few instructions, where the JDK's way takes dozens of methods. */
@Unchecked
public final class Messages {
    private static final int MAX_NUMBER_LENGTH = 20;
    private static final byte LATIN1 = 0;

    private Messages() {}

    /** Replaces each {@code #} of an ASCII template with the next number, and {@code @} with the first. */
    @NeverInline
    public static String fill(String template, long first, long second, long third) {
        byte[] letters = bytesOf(template);
        byte[] text = new byte[letters.length + 4 * MAX_NUMBER_LENGTH];
        int length = 0;
        int filled = 0;
        for (byte letter : letters) {
            if (letter == '#') {
                length = append(text, length, filled == 0 ? first : filled == 1 ? second : third);
                filled++;
            } else if (letter == '@') {
                length = append(text, length, first);
            } else {
                text[length++] = letter;
            }
        }
        byte[] exact = new byte[length];
        for (int k = 0; k < length; k++) {
            exact[k] = text[k];
        }
        return newString(exact, LATIN1);
    }

    private static int append(byte[] text, int start, long number) {
        int end = start;
        if (number < 0) {
            text[end++] = '-';
        }
        for (long rest = number / 10; rest != 0; rest /= 10) {
            end++;
        }
        int at = end;
        long rest = number;
        do {
            text[at--] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        } while (rest != 0);
        return end + 1;
    }

    @Alias("java/lang/String.value:[B")
    static native byte[] bytesOf(String text);

    @Alias("java/lang/String.<init>([BB)V")
    static native String newString(byte[] bytes, byte coder);
}
