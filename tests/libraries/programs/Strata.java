// Jars: strata-basics strata-collect guava failureaccess joda-beans joda-convert slf4j-api
// Compiles again at launch
import com.opengamma.strata.basics.ReferenceData;
import com.opengamma.strata.basics.date.BusinessDayAdjustment;
import com.opengamma.strata.basics.date.BusinessDayConventions;
import com.opengamma.strata.basics.date.DayCounts;
import com.opengamma.strata.basics.date.HolidayCalendarIds;
import com.opengamma.strata.basics.schedule.Frequency;
import com.opengamma.strata.basics.schedule.PeriodicSchedule;
import com.opengamma.strata.basics.schedule.StubConvention;
import java.time.LocalDate;

/** Business days, day counts and schedules. */
public class Strata {

    public static void main(String[] args) throws Exception {
        var adjustment = BusinessDayAdjustment.of(BusinessDayConventions.MODIFIED_FOLLOWING, HolidayCalendarIds.GBLO);
        Trial.onDevice("schedule", i -> {
            LocalDate start = LocalDate.of(2024, 1, 2).plusDays(i);
            var schedule = PeriodicSchedule.of(
                            start, start.plusYears(2), Frequency.P6M, adjustment, StubConvention.SHORT_INITIAL, false)
                    .createSchedule(ReferenceData.standard());
            return schedule.getPeriods().stream()
                    .mapToDouble(period -> period.yearFraction(DayCounts.ACT_360, schedule))
                    .sum();
        });
    }
}
