import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;

/** Calls of {@code java.time}. */
final class TimeCalls {
    private TimeCalls() {}

    static Object make(int call, Data d) {
        return switch (call) {
            case 0 ->
                d.date.plusMonths(d.small).minusDays(d.large).toString()
                        + d.date.getDayOfWeek()
                        + d.date.lengthOfMonth()
                        + d.date.isLeapYear();
            case 1 ->
                d.date.with(TemporalAdjusters.lastInMonth(DayOfWeek.FRIDAY)).get(ChronoField.DAY_OF_YEAR);
            case 2 ->
                ChronoUnit.WEEKS.between(d.date, LocalDate.ofEpochDay(d.large)) + " "
                        + Period.between(d.date, LocalDate.of(2031, 7, 4));
            case 3 -> d.date.withDayOfMonth(30);
            case 4 -> LocalDate.of(2024, 10 + d.small, 1);
            case 5 ->
                YearMonth.from(d.date)
                        .atEndOfMonth()
                        .atTime(LocalTime.of(9, d.small))
                        .plusHours(d.large)
                        .toString();
            case 6 ->
                List.of(
                        LocalDate.parse("2023-11-0" + d.small),
                        d.date.get(IsoFields.QUARTER_OF_YEAR),
                        d.date.getMonth().plus(11));
            case 7 -> LocalDate.parse("2023-02-" + d.small + "0");
            case 8 -> LocalDate.parse("2023-1-" + d.small);
            case 9 -> LocalDate.parse("2023/01/0" + d.small);
            case 10 -> LocalDate.parse("23-01-0" + d.small);
            case 11 -> LocalDate.parse("2023-01-01T" + d.small);
            case 12 ->
                List.of(
                        d.instant.toString(),
                        d.instant.truncatedTo(ChronoUnit.HOURS).toString(),
                        d.instant.plusNanos(d.large).toString());
            case 13 -> Instant.ofEpochSecond(-d.big64 / 1000).toString() + Instant.ofEpochSecond(d.big64 / 1000, 5000);
            case 14 ->
                Duration.between(Instant.EPOCH, d.instant)
                        .dividedBy(d.large)
                        .multipliedBy(7)
                        .toString();
            case 15 ->
                List.of(
                        Duration.ofMillis(d.big64).toHoursPart(),
                        Duration.ofDays(1).minusNanos(1),
                        d.instant.toEpochMilli());
            case 16 ->
                d.instant.atOffset(ZoneOffset.UTC).toLocalDate().atStartOfDay().toInstant(ZoneOffset.UTC);
            case 17 -> d.instant.plus(1, ChronoUnit.YEARS);
            default -> null;
        };
    }
}
