package dev.sassafras.device.jdk;

import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.Objects;

/** The ISO 8601 texts that the JDK leaves to {@code DateTimeFormatter}. */
final class Dates {
    private static final int SECONDS_IN_DAY = 86_400;
    private static final String DATE_SHAPE = "0000-00-00";
    private static final int LONGEST_QUOTE = 64;

    private Dates() {}

    @Replaces("java/time/Instant.toString()Ljava/lang/String;")
    static String describe(Instant self) {
        long day = Math.floorDiv(self.getEpochSecond(), SECONDS_IN_DAY);
        if (day < LocalDate.MIN.toEpochDay() || day > LocalDate.MAX.toEpochDay()) {
            extremeYear();
        }
        LocalTime time = LocalTime.ofSecondOfDay(Math.floorMod(self.getEpochSecond(), SECONDS_IN_DAY))
                .withNano(self.getNano());
        String end = time.getSecond() == 0 && time.getNano() == 0 ? ":00Z" : "Z";
        return LocalDate.ofEpochDay(day)
                .toString()
                .concat("T")
                .concat(time.toString())
                .concat(end);
    }

    @Replaces("java/time/LocalDate.parse(Ljava/lang/CharSequence;)Ljava/time/LocalDate;")
    static LocalDate parseDate(CharSequence given) {
        String text = Objects.requireNonNull(given, "text").toString();
        if (text.startsWith("+") || text.startsWith("-") || hasLongYear(text) || text.length() > LONGEST_QUOTE) {
            unusualDate();
        }
        String failed = "Text '".concat(text).concat("' could not be parsed");
        int digits = 0;
        for (int k = 0, partStart = 0; k < DATE_SHAPE.length(); k++) {
            boolean wantsDash = DATE_SHAPE.charAt(k) == '-';
            if (wantsDash ? !text.startsWith("-", k) : !isDigit(text, k)) {
                int at = wantsDash ? k : partStart;
                throw new DateTimeParseException(failed.concat(Messages.fill(" at index #", at, 0, 0)), text, at);
            } else if (wantsDash) {
                partStart = k + 1;
            } else {
                digits = digits * 10 + text.charAt(k) - '0';
            }
        }
        if (text.length() > DATE_SHAPE.length()) {
            String message = failed.concat(", unparsed text found at index 10");
            throw new DateTimeParseException(message, text, DATE_SHAPE.length());
        }
        try {
            return LocalDate.of(digits / 10_000, digits / 100 % 100, digits % 100);
        } catch (DateTimeException invalid) {
            throw new DateTimeParseException(failed.concat(": ").concat(invalid.getMessage()), text, 0, invalid);
        }
    }

    private static boolean hasLongYear(String text) {
        return isDigit(text, 0) && isDigit(text, 1) && isDigit(text, 2) && isDigit(text, 3) && isDigit(text, 4);
    }

    private static boolean isDigit(String text, int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    @Refuses(what = "Instant.toString for a year of ten digits", help = "call it on the host")
    private static native void extremeYear();

    @Refuses(
            what = "LocalDate.parse of a year with a sign or more than four digits, or of a very long text",
            help = "call it on the host")
    private static native void unusualDate();
}
