package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.UnknownFormatConversionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a format into its parts as newer JDKs do, where older ones use a regular expression. */
final class FormatParser {
    /** The whole, then the argument's index, flags, width, precision, date prefix and conversion. */
    private static final int GROUPS = 7;

    private FormatParser() {}

    @Replaces(value = "java/util/Formatter.parse(Ljava/lang/String;)Ljava/util/List;", since = 21, before = 23)
    static List<Object> parse(String format) {
        return parse(null, format);
    }

    @Replaces(value = "java/util/Formatter.parse(Ljava/lang/String;)Ljava/util/List;", before = 21)
    static List<Object> parse(Formatter formatter, String format) {
        boolean hasInnerClasses = Raw.jdkRelease() < 19;
        List<Object> parts = new ArrayList<>();
        // The JDK's constructor reads the bounds of the groups from this.
        int[] bounds = new int[2 * GROUPS];
        Matcher match = newMatcher();
        setPattern(match, Raw.jdkRelease() < 21 ? oldPattern() : pattern());
        setBounds(match, bounds);
        setStart(match, 0);
        for (int at = 0; at < format.length(); ) {
            int percent = format.indexOf('%', at);
            if (percent == at) {
                at = scan(format, at + 1, bounds);
                parts.add(hasInnerClasses ? newSpecifier(formatter, format, match) : newSpecifier(format, match));
            } else {
                int end = percent < 0 ? format.length() : percent;
                parts.add(hasInnerClasses ? newText(formatter, format, at, end) : newText(format, at, end));
                at = end;
            }
        }
        return parts;
    }

    /** Fills in the bounds of the specifier whose percent sign is before {@code start}, and gives its end. */
    private static int scan(String format, int start, int[] bounds) {
        int digitsEnd = skip(format, start, "0123456789");
        int at = group(bounds, 1, start, digitsEnd > start && charAt(format, digitsEnd) == '$' ? digitsEnd + 1 : start);
        bounds[4] = at;
        at = skip(format, at, "-#+ 0,(<");
        bounds[5] = at;
        at = group(bounds, 3, at, skip(format, at, "0123456789"));
        digitsEnd = skip(format, at + 1, "0123456789");
        at = group(bounds, 4, at, charAt(format, at) == '.' && digitsEnd > at + 1 ? digitsEnd : at);
        boolean isDate = (charAt(format, at) | ' ') == 't' && isConversion(charAt(format, at + 1));
        at = group(bounds, 5, at, isDate ? at + 1 : at);
        if (!isConversion(charAt(format, at))) {
            int blamed = Math.min(start, format.length() - 1);
            throw new UnknownFormatConversionException(String.valueOf(format.charAt(blamed)));
        }
        return group(bounds, 6, at, at + 1);
    }

    /** An empty group counts as absent. */
    private static int group(int[] bounds, int group, int start, int end) {
        bounds[2 * group] = start == end ? -1 : start;
        bounds[2 * group + 1] = start == end ? -1 : end;
        return end;
    }

    private static int skip(String format, int start, String letters) {
        int end = start;
        while (letters.indexOf(charAt(format, end)) >= 0) {
            end++;
        }
        return end;
    }

    private static char charAt(String format, int index) {
        return index < format.length() ? format.charAt(index) : 0;
    }

    private static boolean isConversion(char letter) {
        return letter == '%' || (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
    }

    @Alias("java/util/regex/Matcher.<init>()V")
    private static native Matcher newMatcher();

    @Alias("java/util/regex/Matcher.parentPattern:Ljava/util/regex/Pattern;")
    private static native void setPattern(Matcher match, Pattern pattern);

    @Alias("java/util/regex/Matcher.first:I")
    private static native void setStart(Matcher match, int start);

    @Alias("java/util/regex/Matcher.groups:[I")
    private static native void setBounds(Matcher match, int[] bounds);

    @Alias(value = "java/util/Formatter.fsPattern:Ljava/util/regex/Pattern;", before = 21)
    private static native Pattern oldPattern();

    @Alias(value = "java/util/Formatter.FORMAT_SPECIFIER_PATTERN:Ljava/util/regex/Pattern;", since = 21, before = 23)
    private static native Pattern pattern();

    @Alias(
            value =
                    "java/util/Formatter$FormatSpecifier.<init>(Ljava/util/Formatter;Ljava/lang/String;Ljava/util/regex/Matcher;)V",
            before = 19)
    private static native Object newSpecifier(Formatter formatter, String format, Matcher match);

    @Alias(
            value = "java/util/Formatter$FormatSpecifier.<init>(Ljava/lang/String;Ljava/util/regex/Matcher;)V",
            since = 19,
            before = 23)
    private static native Object newSpecifier(String format, Matcher match);

    @Alias(value = "java/util/Formatter$FixedString.<init>(Ljava/util/Formatter;Ljava/lang/String;II)V", before = 19)
    private static native Object newText(Formatter formatter, String format, int start, int end);

    @Alias(value = "java/util/Formatter$FixedString.<init>(Ljava/lang/String;II)V", since = 19)
    private static native Object newText(String format, int start, int end);
}
