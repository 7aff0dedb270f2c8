package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;

/** Times a device and a parallel stream on as many of a problem's first rows as take the stream a moment. */
final class Race {
    private static final String COLUMNS = "%10s %10s %10s %10s %7s %7s";
    static final String HEADING =
            String.format(COLUMNS, "rows", "kernel ms", "in all ms", "stream ms", "ratio", "in all");

    private static final int RUNS = 3;
    private static final double ENOUGH_MILLISECONDS = 300;
    /** Fewer would leave the cores unevenly loaded. */
    private static final int FEWEST_ROWS_A_CORE = 16;

    private Race() {}

    static Result run(Benchmark benchmark, Device device, boolean small) {
        Problem whole = benchmark.create(small);
        if (whole.firstRows().isEmpty()) {
            return new Result(Double.NaN, "not a loop that a stream can run");
        }
        IntFunction<Problem> firstRows = whole.firstRows().get();
        int rows =
                Math.min(whole.rows(), FEWEST_ROWS_A_CORE * Runtime.getRuntime().availableProcessors());
        // The first run of each size may be the JIT's.
        while (rows < whole.rows() && leastMilliseconds(firstRows.apply(rows), 2) < ENOUGH_MILLISECONDS) {
            rows = (int) Math.min(whole.rows(), 2L * rows);
        }
        Problem problem = firstRows.apply(rows);
        double stream = leastMilliseconds(problem, RUNS);
        problem.launch().apply(device);
        Launches launches = Launches.repeat(RUNS, () -> problem.launch().apply(device));
        double kernel = 1e3 * launches.medianSeconds(LaunchStats::kernelTime);
        double inAll = 1e3 * launches.medianSeconds(LaunchStats::totalTime);
        Object[] figures = DoubleStream.of(kernel, inAll, stream, kernel / stream, inAll / stream)
                .mapToObj(figure -> String.format(Locale.ROOT, "%.2f", figure))
                .toArray();
        return new Result(
                kernel / stream,
                String.format(COLUMNS, rows, figures[0], figures[1], figures[2], figures[3], figures[4]));
    }

    private static double leastMilliseconds(Problem problem, int runs) {
        return DoubleStream.generate(() -> Comparison.streamMilliseconds(problem, 1))
                .limit(runs)
                .min()
                .orElseThrow();
    }
}
