package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import dev.sassafras.internal.jni.Abi;
import java.util.Formattable;
import java.util.Locale;

/** What the JDK's {@code Formatter} takes from locale data. The rest of it runs as it is. */
final class Formats {
    /** Laid out as {@link Abi#LAUNCH_NUMBER_SYMBOLS}. */
    private static final long ROOT_SYMBOLS = '0' | '.' << 16 | (long) ',' << 32 | 3L << 48;

    private static final int ZERO_PAD_FLAG = 1 << 5;
    private static final int GROUP_FLAG = 1 << 6;

    private Formats() {}

    @Replaces("java/util/Locale.getDefault(Ljava/util/Locale$Category;)Ljava/util/Locale;")
    static Locale defaultLocale(Locale.Category category) {
        return category == Locale.Category.FORMAT ? formatLocale() : otherCategory();
    }

    private static long symbols(Locale locale) {
        if (locale == null || locale == Locale.ROOT || locale == Locale.US || locale == Locale.ENGLISH) {
            return ROOT_SYMBOLS;
        }
        if (locale != formatLocale()) {
            otherLocale();
        }
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_NUMBER_SYMBOLS);
    }

    @Replaces(value = "java/util/Formatter$FormatSpecifier.getZero(Ljava/util/Locale;)C", before = 19)
    static char zero(Object specifier, Locale locale) {
        return zero(locale);
    }

    @Replaces(value = "java/util/Formatter.getZero(Ljava/util/Locale;)C", since = 19)
    static char zero(Locale locale) {
        return (char) symbols(locale);
    }

    @Replaces(
            value =
                    "java/util/Formatter$FormatSpecifier.localizedMagnitude(Ljava/lang/StringBuilder;Ljava/lang/CharSequence;ILjava/util/Formatter$Flags;ILjava/util/Locale;)Ljava/lang/StringBuilder;",
            before = 19)
    static StringBuilder appendNumber(
            Object specifier,
            StringBuilder out,
            CharSequence number,
            int start,
            Object flags,
            int width,
            Locale locale) {
        return appendNumber(specifier, null, out, number, start, bitsOf(flags), width, locale);
    }

    /** Appends ASCII digits, perhaps with a point among them, in the locale's way. */
    @Replaces(
            value =
                    "java/util/Formatter$FormatSpecifier.localizedMagnitude(Ljava/util/Formatter;Ljava/lang/StringBuilder;Ljava/lang/CharSequence;IIILjava/util/Locale;)Ljava/lang/StringBuilder;",
            since = 19)
    static StringBuilder appendNumber(
            Object specifier,
            Object formatter,
            StringBuilder target,
            CharSequence number,
            int start,
            int flags,
            int width,
            Locale locale) {
        StringBuilder out = target == null ? new StringBuilder() : target;
        long symbols = symbols(locale);
        int groupSize = (flags & GROUP_FLAG) == 0 ? 0 : (char) (symbols >>> 48);
        int point = start;
        while (point < number.length() && number.charAt(point) != '.') {
            point++;
        }
        if ((flags & ZERO_PAD_FLAG) != 0) {
            int separators = groupSize == 0 ? 0 : (point - start - 1) / groupSize;
            for (int k = out.length() + number.length() - start + separators; k < width; k++) {
                out.append((char) symbols);
            }
        }
        for (int k = start; k < number.length(); k++) {
            if (groupSize != 0 && k > start && k < point && (point - k) % groupSize == 0) {
                out.append((char) (symbols >>> 32));
            }
            out.append((char) (k == point ? symbols >>> 16 : symbols + number.charAt(k) - '0'));
        }
        return out;
    }

    /** The compiler calls this for the JDK's own messages that have only {@code %s}, {@code %d} and {@code %X}. */
    @NeverInline
    static String message(String format, Object[] arguments) {
        StringBuilder out = new StringBuilder();
        for (int k = 0, next = 0; k < format.length(); k++) {
            if (format.charAt(k) != '%') {
                out.append(format.charAt(k));
                continue;
            }
            char conversion = format.charAt(++k);
            Object argument = arguments[next++];
            if (conversion == 's' && !(argument instanceof Formattable)) {
                out.append(argument);
            } else if (conversion == 'd' && zero(formatLocale()) == '0') {
                out.append(argument);
            } else if (conversion == 'X' && argument instanceof Integer bits) {
                for (int shift = 31 - Integer.numberOfLeadingZeros(bits | 1) & -4; shift >= 0; shift -= 4) {
                    out.append("0123456789ABCDEF".charAt(bits >>> shift & 0xf));
                }
            } else {
                otherMessage();
            }
        }
        return out.toString();
    }

    /** The host sees to it that the field is set. */
    @Alias("java/util/Locale.defaultFormatLocale:Ljava/util/Locale;")
    private static native Locale formatLocale();

    @Alias(value = "java/util/Formatter$Flags.flags:I", before = 19)
    private static native int bitsOf(Object flags);

    @Refuses(what = "Locale.getDefault of a category other than FORMAT", help = "call it on the host")
    private static native Locale otherCategory();

    @Refuses(
            what = "formatting a number for a locale other than the default, ROOT, US and ENGLISH",
            help = "pass one of those, or format it on the host")
    private static native void otherLocale();

    @Refuses(
            what = "a message of the JDK with a Formattable, or with the digits of the default locale",
            help = "run the kernel on the jvm device to see the message")
    private static native void otherMessage();
}
