package dev.sassafras.benchmarks.rates.calls;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.benchmarks.Launches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** The milliseconds of a whole call, of its phases, and of a parallel stream that does the same work. */
public record Timing(double call, double upload, double kernel, double download, double stream) {
    private static final long CALLS_NANOS = TimeUnit.MILLISECONDS.toNanos(600);
    private static final long STREAMS_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int LEAST_CALLS = 5;

    /** Throws unless the two give equal results, both cold and warm. */
    static Timing ofEqual(Device device, Function<Device, ?> call, Supplier<?> stream) {
        Object expected = stream.get();
        requireEqual(expected, call.apply(device));
        Object[] last = new Object[1];
        Timing timing = of(device, on -> last[0] = call.apply(on), stream::get);
        requireEqual(expected, last[0]);
        return timing;
    }

    /** Repeats each for a fixed time, and takes the medians of the later calls, which the JIT has had time for. */
    static Timing of(Device device, Function<Device, ?> call, Runnable stream) {
        List<LaunchStats> launches = new ArrayList<>();
        Device heard = device.withListener(launches::add);
        double whole = warmMillis(() -> call.apply(heard), CALLS_NANOS);
        return of(whole, new Launches(laterHalf(launches)), warmMillis(stream, STREAMS_NANOS));
    }

    static Timing of(double call, Launches launches, double stream) {
        return new Timing(
                call,
                1e3 * launches.medianSeconds(LaunchStats::uploadTime),
                1e3 * launches.medianSeconds(LaunchStats::kernelTime),
                1e3 * launches.medianSeconds(LaunchStats::downloadTime),
                stream);
    }

    static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    static void requireEqual(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new IllegalStateException("The device's output is not the stream's");
        }
    }

    static Timing decode(String line) {
        double[] figures =
                Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
        return new Timing(figures[0], figures[1], figures[2], figures[3], figures[4]);
    }

    String encode() {
        return call + " " + upload + " " + kernel + " " + download + " " + stream;
    }

    public String describe() {
        return String.format(
                Locale.ROOT,
                "%8.3f (up %8.3f, kernel %7.3f, down %7.3f), stream %7.3f, ratio %.2f",
                call,
                upload,
                kernel,
                download,
                stream,
                call / stream);
    }

    private static double warmMillis(Runnable work, long nanos) {
        // The first may load a kernel, which is not to use up the time.
        work.run();
        List<Double> times = new ArrayList<>();
        for (long start = System.nanoTime(); times.size() < LEAST_CALLS - 1 || System.nanoTime() - start < nanos; ) {
            times.add(millis(work));
        }
        List<Double> later = laterHalf(times).stream().sorted().toList();
        return later.get(later.size() / 2);
    }

    private static <T> List<T> laterHalf(List<T> all) {
        return all.subList((all.size() - 1) / 2, all.size());
    }
}
