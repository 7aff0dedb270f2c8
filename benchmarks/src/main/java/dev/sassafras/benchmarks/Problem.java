package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.PointKernel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A kernel with its data. Its range is made of rows: the indices of a line, or the rows of a rectangle. Each row writes
 * its own equal share of each output.
 *
 * @param sizes what the twin is told on its command line
 * @param stride the JVM computes only one row in so many, where all would take it too long
 * @param firstRows the problem cut down to so many rows, if it is a plain loop
 */
public record Problem(
        List<Integer> sizes,
        int rows,
        int stride,
        List<Output> outputs,
        Function<Device, LaunchStats> launch,
        Rows onJvm,
        Optional<IntFunction<Problem>> firstRows) {

    /** Computes one row in every {@code stride} with a parallel stream. */
    public interface Rows {
        void compute(int stride);
    }

    public static Problem line(int count, IndexKernel kernel, Output... outputs) {
        return new Problem(
                List.of(count),
                count,
                1,
                List.of(outputs),
                device -> device.forEach(count, kernel),
                stride -> IntStream.range(0, sampled(count, stride)).parallel().forEach(i -> kernel.run(i * stride)),
                Optional.of(rows -> line(rows, kernel)));
    }

    public static Problem plane(int width, int height, PointKernel kernel, Output... outputs) {
        return new Problem(
                List.of(width, height),
                height,
                1,
                List.of(outputs),
                device -> device.forEach(width, height, kernel),
                stride -> IntStream.range(0, sampled(height, stride)).parallel().forEach(row -> {
                    for (int x = 0; x < width; x++) {
                        kernel.run(x, row * stride);
                    }
                }),
                Optional.of(rows -> plane(width, rows, kernel)));
    }

    /** A problem that cannot be cut into rows. */
    public static Problem whole(int size, Function<Device, LaunchStats> launch, Runnable onJvm, Output output) {
        return new Problem(List.of(size), 1, 1, List.of(output), launch, stride -> onJvm.run(), Optional.empty());
    }

    /** For a twin that needs other sizes than the range's. */
    public Problem sized(Integer... others) {
        return new Problem(List.of(others), rows, stride, outputs, launch, onJvm, firstRows);
    }

    /** The same problem for the JVM and the twin, with another way to solve it on a device. */
    public Problem launchedBy(Function<Device, LaunchStats> other) {
        return new Problem(sizes, rows, stride, outputs, other, onJvm, Optional.empty());
    }

    public Problem sampledEvery(int rowsApart) {
        return new Problem(sizes, rows, rowsApart, outputs, launch, onJvm, firstRows);
    }

    static int sampled(int rows, int stride) {
        return (rows - 1) / stride + 1;
    }
}
