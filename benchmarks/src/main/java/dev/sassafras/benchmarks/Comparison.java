package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Times one benchmark on a device, as a twin and as a parallel stream, and checks that the three agree. */
final class Comparison {
    private static final String COLUMNS = "%-12s %10s %10s %7s %6s %10s %7s %6s %11s %11s  %s";
    static final String HEADING = String.format(
            COLUMNS,
            "size",
            "kernel ms",
            "twin ms",
            "block",
            "ratio",
            "expert ms",
            "by",
            "ratio",
            "in all ms",
            "stream ms",
            "rows equal to the JVM's");

    private static final int LAUNCHES = 7;
    /** When the stream is not timed, the JVM computes this many times fewer rows. */
    private static final int THINNING = 5;

    private Comparison() {}

    static Result run(Benchmark benchmark, Device device, Options options, Optional<Path> twinExecutable)
            throws IOException, InterruptedException {
        Problem problem = benchmark.create(options.small());
        Problem reference = benchmark.create(options.small());
        int stride = options.small() ? 1 : problem.stride() * (options.streams() ? 1 : THINNING);

        // A kernel may update its data in place, so outputs are compared after the first run of each.
        problem.launch().apply(device);
        reference.onJvm().compute(stride);
        for (int k = 0; k < problem.outputs().size(); k++) {
            problem.outputs().get(k).requireEqual(reference.outputs().get(k), problem.rows(), stride);
        }
        Map<String, Twin> twins =
                twinExecutable.isPresent() ? Twin.run(twinExecutable.get(), problem.sizes()) : Map.of();
        twins.values()
                .forEach(twin -> twin.requireChecksum(problem.outputs().get(0).checksum()));
        Twin naive = twins.getOrDefault("naive", Twin.NONE);
        Twin expert = twins.getOrDefault("expert", Twin.NONE);

        Launches launches = Launches.repeat(LAUNCHES, () -> problem.launch().apply(device));
        // A twin has the card to itself. With a timeout, a short kernel does not run in pieces beside the copies.
        Device alone = device.withTimeout(Duration.ofHours(1));
        Launches undisturbed = launches.haveOverlapped()
                ? Launches.repeat(LAUNCHES, () -> problem.launch().apply(alone))
                : launches;
        double kernel = 1e3 * undisturbed.medianSeconds(LaunchStats::kernelTime);
        double whole = 1e3 * launches.medianSeconds(LaunchStats::totalTime);
        double stream = options.streams() ? streamMilliseconds(reference, stride) : Double.NaN;
        return new Result(
                kernel / naive.milliseconds(),
                kernel / expert.milliseconds(),
                stream / whole,
                String.format(
                        COLUMNS,
                        problem.sizes().stream().map(String::valueOf).collect(Collectors.joining("x")),
                        figure("%.3f", kernel),
                        figure("%.3f", naive.milliseconds()),
                        naive.how(),
                        figure("%.2f", kernel / naive.milliseconds()),
                        figure("%.3f", expert.milliseconds()),
                        expert.how(),
                        figure("%.2f", kernel / expert.milliseconds()),
                        figure("%.1f", whole),
                        figure("%.1f", stream),
                        stride == 1
                                ? "all"
                                : "1 in " + stride + (options.streams() ? "; stream time scaled from those" : "")));
    }

    /** The check has already run the stream once, so the JIT has compiled it. */
    static double streamMilliseconds(Problem problem, int stride) {
        long start = System.nanoTime();
        problem.onJvm().compute(stride);
        return (System.nanoTime() - start) / 1e6 * problem.rows() / Problem.sampled(problem.rows(), stride);
    }

    private static String figure(String format, double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, format, value);
    }
}
