import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.ItemFunction;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Everyday calls of the JDK, each compared with the JVM that runs the program, since releases differ in their texts. */
public class Survey {
    interface Group {
        /** Gives null past the last call. */
        Object make(int number, Data data) throws IOException;
    }

    record Call(int number, Data data) {
        Object outcome(Group group) {
            try {
                return group.make(number, data);
            } catch (IOException | RuntimeException thrown) {
                return thrown;
            }
        }
    }

    static <T> T edit(T subject, Consumer<T> change) {
        change.accept(subject);
        return subject;
    }

    static String describe(Object result) {
        return result == null ? null : result.getClass() + " " + Arrays.deepToString(new Object[] {result});
    }

    /** Makes the calls from the first on, until one gives null. */
    static void compare(Device device, String group, ItemFunction<Call, Object> calls) {
        int number = 0;
        for (String expected; (expected = describe(calls.apply(new Call(number, new Data())))) != null; number++) {
            String found;
            try {
                found = describe(
                        device.map(List.of(new Call(number, new Data())), calls).get(0));
            } catch (DeviceException refusal) {
                found = refusal + " at "
                        + Arrays.asList(refusal.getStackTrace()).subList(0, 4);
            }
            if (!expected.equals(found)) {
                System.out.println(group + " " + number + " gave " + found + " instead of " + expected);
            }
        }
        System.out.println(group + ": " + number + " calls");
    }

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            compare(device, "text", call -> call.outcome(TextCalls::make));
            compare(device, "formats", call -> call.outcome(FormatCalls::make));
            compare(device, "patterns", call -> call.outcome(PatternCalls::make));
            compare(device, "collections", call -> call.outcome(CollectionCalls::make));
            compare(device, "streams", call -> call.outcome(StreamCalls::make));
            compare(device, "numbers", call -> call.outcome(NumberCalls::make));
            compare(device, "times", call -> call.outcome(TimeCalls::make));
        }
    }
}
