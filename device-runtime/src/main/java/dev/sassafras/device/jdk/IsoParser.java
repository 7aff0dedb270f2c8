package dev.sassafras.device.jdk;

import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Objects;

/** Reads ISO 8601 as {@code DateTimeFormatter} does: first the shape of the whole text, and then its values. */
final class IsoParser {
    private static final int LONGEST_QUOTE = 64;
    private static final int SECONDS_IN_DAY = 86_400;

    // The host has no class of the runtime, so the place in the text and the values so far are kept in an array.
    private static final int AT = 0;
    private static final int YEAR = 1;
    private static final int MONTH = 2;
    private static final int DAY = 3;
    private static final int HOUR = 4;
    private static final int MINUTE = 5;
    private static final int SECOND = 6;
    private static final int NANO = 7;
    private static final int PARTS = 8;

    private IsoParser() {}

    @Replaces("java/time/LocalDate.parse(Ljava/lang/CharSequence;)Ljava/time/LocalDate;")
    static LocalDate parseDate(CharSequence given) {
        String text = textOf(given);
        int[] parts = new int[PARTS];
        readDate(text, parts);
        readEnd(text, parts);
        return date(text, parts);
    }

    @Replaces("java/time/LocalTime.parse(Ljava/lang/CharSequence;)Ljava/time/LocalTime;")
    static LocalTime parseTime(CharSequence given) {
        String text = textOf(given);
        int[] parts = new int[PARTS];
        readTime(text, parts, false);
        readEnd(text, parts);
        return time(text, parts);
    }

    @Replaces("java/time/LocalDateTime.parse(Ljava/lang/CharSequence;)Ljava/time/LocalDateTime;")
    static LocalDateTime parseDateTime(CharSequence given) {
        String text = textOf(given);
        int[] parts = new int[PARTS];
        readDate(text, parts);
        readLetter(text, parts, 'T', 't');
        readTime(text, parts, false);
        readEnd(text, parts);
        return LocalDateTime.of(date(text, parts), time(text, parts));
    }

    @Replaces("java/time/Instant.parse(Ljava/lang/CharSequence;)Ljava/time/Instant;")
    static Instant parseInstant(CharSequence given) {
        String text = textOf(given);
        int[] parts = new int[PARTS];
        readDate(text, parts);
        readLetter(text, parts, 'T', 't');
        readTime(text, parts, true);
        int offset = readOffset(text, parts);
        long seconds = epochSecond(text, parts) - offset;
        readEnd(text, parts);
        return Instant.ofEpochSecond(seconds, parts[NANO]);
    }

    private static String textOf(CharSequence given) {
        String text = Objects.requireNonNull(given, "text").toString();
        if (text.length() > LONGEST_QUOTE) {
            unusual();
        }
        return text;
    }

    private static void readDate(String text, int[] parts) {
        if (isAt(text, parts, '+') || isAt(text, parts, '-') || hasDigits(text, 0, 5)) {
            unusual();
        }
        parts[YEAR] = readNumber(text, parts, 4);
        readLetter(text, parts, '-', '-');
        parts[MONTH] = readNumber(text, parts, 2);
        readLetter(text, parts, '-', '-');
        parts[DAY] = readNumber(text, parts, 2);
    }

    private static void readTime(String text, int[] parts, boolean needsSecond) {
        parts[HOUR] = readNumber(text, parts, 2);
        readLetter(text, parts, ':', ':');
        parts[MINUTE] = readNumber(text, parts, 2);
        if (!needsSecond && !(isAt(text, parts, ':') && hasDigits(text, parts[AT] + 1, 2))) {
            return;
        }
        readLetter(text, parts, ':', ':');
        parts[SECOND] = readNumber(text, parts, 2);
        if (isAt(text, parts, '.')) {
            parts[AT]++;
            for (int unit = 100_000_000; unit > 0 && hasDigits(text, parts[AT], 1); unit /= 10) {
                parts[NANO] += unit * readNumber(text, parts, 1);
            }
        }
    }

    /** In seconds. */
    private static int readOffset(String text, int[] parts) {
        if (!isAt(text, parts, '+') && !isAt(text, parts, '-')) {
            readLetter(text, parts, 'Z', 'z');
            return 0;
        }
        int sign = text.charAt(parts[AT]++) == '-' ? -1 : 1;
        if (!hasDigits(text, parts[AT], 2)
                || !text.startsWith(":", parts[AT] + 2)
                || !hasDigits(text, parts[AT] + 3, 2)
                || parts[AT] + 5 < text.length()) {
            unusual();
        }
        int hours = readNumber(text, parts, 2);
        parts[AT]++;
        int minutes = readNumber(text, parts, 2);
        if (hours >= 18 || minutes >= 60) {
            unusual();
        }
        return sign * (hours * 3600 + minutes * 60);
    }

    private static int readNumber(String text, int[] parts, int digits) {
        if (!hasDigits(text, parts[AT], digits)) {
            throw failure(text, Messages.fill(" at index #", parts[AT], 0, 0), parts[AT], null);
        }
        int number = 0;
        for (int k = 0; k < digits; k++) {
            number = number * 10 + text.charAt(parts[AT]++) - '0';
        }
        return number;
    }

    private static void readLetter(String text, int[] parts, char upper, char lower) {
        if (!isAt(text, parts, upper) && !isAt(text, parts, lower)) {
            throw failure(text, Messages.fill(" at index #", parts[AT], 0, 0), parts[AT], null);
        }
        parts[AT]++;
    }

    private static void readEnd(String text, int[] parts) {
        if (parts[AT] < text.length()) {
            throw failure(text, Messages.fill(", unparsed text found at index #", parts[AT], 0, 0), parts[AT], null);
        }
    }

    private static boolean isAt(String text, int[] parts, char letter) {
        return parts[AT] < text.length() && text.charAt(parts[AT]) == letter;
    }

    private static boolean hasDigits(String text, int start, int count) {
        int end = start;
        while (end < start + count && end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end == start + count;
    }

    private static LocalDate date(String text, int[] parts) {
        try {
            return LocalDate.of(parts[YEAR], parts[MONTH], parts[DAY]);
        } catch (DateTimeException invalid) {
            throw failure(text, ": ".concat(invalid.getMessage()), 0, invalid);
        }
    }

    private static LocalTime time(String text, int[] parts) {
        try {
            // The JDK looks at the minute first.
            return LocalTime.of(
                    parts[HOUR],
                    ChronoField.MINUTE_OF_HOUR.checkValidIntValue(parts[MINUTE]),
                    parts[SECOND],
                    parts[NANO]);
        } catch (DateTimeException invalid) {
            throw failure(text, ": ".concat(invalid.getMessage()), 0, invalid);
        }
    }

    /** An instant may be at the end of the day, or in a leap second. */
    private static long epochSecond(String text, int[] parts) {
        boolean isEndOfDay = parts[HOUR] == 24 && parts[MINUTE] == 0 && parts[SECOND] == 0 && parts[NANO] == 0;
        boolean isLeap = parts[HOUR] == 23 && parts[MINUTE] == 59 && parts[SECOND] == 60;
        try {
            long midnight = LocalDate.of(parts[YEAR], parts[MONTH], parts[DAY]).toEpochDay() * SECONDS_IN_DAY;
            return midnight
                    + (isEndOfDay
                            ? SECONDS_IN_DAY
                            : LocalTime.of(parts[HOUR], parts[MINUTE], isLeap ? 59 : parts[SECOND])
                                    .toSecondOfDay());
        } catch (DateTimeException invalid) {
            throw failure(text, " at index 0", 0, null);
        }
    }

    private static DateTimeParseException failure(String text, String why, int index, Throwable cause) {
        String message = "Text '".concat(text).concat("' could not be parsed").concat(why);
        return cause == null
                ? new DateTimeParseException(message, text, index)
                : new DateTimeParseException(message, text, index, cause);
    }

    @Refuses(
            what = "parsing a year with a sign or over four digits, an unusual offset, or a very long date or time",
            help = "parse it on the host")
    private static native void unusual();
}
