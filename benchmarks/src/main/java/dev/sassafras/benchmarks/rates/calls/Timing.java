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
    private static final long ALL_NANOS = TimeUnit.MILLISECONDS.toNanos(1000);
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int LEAST_TURNS = 9;

    /** Throws unless the two give equal results, both cold and warm. */
    static Timing ofEqual(Device device, Function<Device, ?> call, Supplier<?> stream) {
        Object expected = stream.get();
        requireEqual(expected, call.apply(device));
        Timing timing = of(device, call, stream::get);
        requireEqual(expected, call.apply(device));
        return timing;
    }

    /**
     * The two take turns, so that they meet the same heap. It gives the medians of the later calls, which the JIT has
     * had time for.
     */
    static Timing of(Device device, Function<Device, ?> call, Runnable stream) {
        List<LaunchStats> launches = new ArrayList<>();
        Device heard = device.withListener(launches::add);
        List<Double> calls = new ArrayList<>();
        List<Double> streams = new ArrayList<>();
        // The first may load a kernel, which is not to use up the time.
        call.apply(heard);
        long start = System.nanoTime();
        for (int turn = 0; turn < LEAST_TURNS || System.nanoTime() - start < ALL_NANOS; turn++) {
            takeTurn(() -> call.apply(heard), calls);
            takeTurn(stream, streams);
        }
        return of(warmMedian(calls), new Launches(laterHalf(launches)), warmMedian(streams));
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

    private static void takeTurn(Runnable work, List<Double> times) {
        for (long start = System.nanoTime(); System.nanoTime() - start < TURN_NANOS; ) {
            times.add(millis(work));
        }
    }

    private static double warmMedian(List<Double> times) {
        List<Double> later = laterHalf(times).stream().sorted().toList();
        return later.get(later.size() / 2);
    }

    private static <T> List<T> laterHalf(List<T> all) {
        return all.subList((all.size() - 1) / 2, all.size());
    }
}
