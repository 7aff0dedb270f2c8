package dev.sassafras.device.jdk;

import dev.sassafras.device.Refuses;
import dev.sassafras.device.Replaces;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;

/** The ISO 8601 text that the JDK leaves to {@code DateTimeFormatter} to write. */
final class Dates {
    private static final int SECONDS_IN_DAY = 86_400;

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

    @Refuses(what = "Instant.toString for a year of ten digits", help = "call it on the host")
    private static native void extremeYear();
}
