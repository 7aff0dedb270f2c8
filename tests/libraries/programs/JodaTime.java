// Jars: joda-time
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Days;
import org.joda.time.LocalDate;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;

/** Dates in a named zone, periods and formats. */
public class JodaTime {

    public static void main(String[] args) throws Exception {
        DateTime start = new DateTime(2024, 1, 31, 9, 30, DateTimeZone.forID("Europe/London"));
        DateTimeFormatter format = DateTimeFormat.forPattern("yyyy-MM-dd HH:mm Z");
        Trial.onDevice("zoned", i -> format.print(start.plusDays(i).plusMonths(1)));
        Trial.onDevice("local", i -> {
            LocalDate date = LocalDate.parse("2023-03-" + (10 + i % 20)).plusWeeks(i);
            return date.dayOfMonth().withMaximumValue() + " "
                    + Days.daysBetween(new LocalDate(2020, 1, 1), date).getDays();
        });
    }
}
