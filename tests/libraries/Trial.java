import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Launches a kernel twice, and compares both results with a plain loop's. That comes last, so that it warms no cache. */
final class Trial {
    static final int COUNT = 400;

    private Trial() {}

    /** The second launch must hand nothing back. */
    static <R> void onDevice(String name, IndexFunction<R> kernel) {
        Map<String, Long> handedBack = anywhere(name, kernel);
        if (!handedBack.isEmpty()) {
            throw new AssertionError(name + " handed back " + handedBack);
        }
    }

    /** Returns what the second launch handed back. */
    static <R> Map<String, Long> anywhere(String name, IndexFunction<R> kernel) {
        var handedBack = new AtomicReference<Map<String, Long>>();
        try (Device device = Device.open()) {
            List<R> first = device.map(COUNT, kernel);
            List<R> second = device.withListener(stats -> handedBack.set(stats.handedBack()))
                    .map(COUNT, kernel);
            for (int i = 0; i < COUNT; i++) {
                R expected = kernel.apply(i);
                if (!Objects.deepEquals(expected, first.get(i)) || !Objects.deepEquals(expected, second.get(i))) {
                    Object[] all = {expected, first.get(i), second.get(i)};
                    throw new AssertionError(
                            name + " at " + i + ", in Java and in each launch: " + Arrays.deepToString(all));
                }
            }
        }
        System.out.println(name + ": of " + COUNT + " indices, handed back " + handedBack.get());
        return handedBack.get();
    }

    static void same(String name, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError(name + ": " + actual + ", not " + expected);
        }
    }
}
