import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;

/** Formatters with numeric patterns, made on the host and in the kernel. */
public class DatePatterns {
    static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("dd/MM/yyyy HH:mm[:ss.SSS]");

    static Object convert(int i) {
        try {
            LocalDateTime time = LocalDateTime.parse((i + 5) + "/02/2023 17:45" + (i % 2 == 0 ? ":01.250" : ""), STAMP);
            LocalDate day = time.toLocalDate().plusDays(30);
            return time.format(STAMP)
                    + day.format(DateTimeFormatter.BASIC_ISO_DATE)
                    + day.format(DateTimeFormatter.ofPattern("yy.M.d"));
        } catch (DateTimeParseException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            compare(device, "dates", 30, i -> convert(i));
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            Object expected = function.apply(i);
            if (expected.equals(found.get(i))) same++;
            else System.out.println(expected + " is not " + found.get(i));
        }
        System.out.println(label + ": " + same + " of " + count);
    }
}
