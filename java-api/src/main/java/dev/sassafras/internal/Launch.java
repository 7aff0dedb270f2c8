package dev.sassafras.internal;

import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.PointKernel;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.jni.Operation;
import java.util.List;
import java.util.Objects;

/**
 * A checked request to run a kernel, the same for every device.
 *
 * @param arguments those that the kernel image lists for the operation: the kernel first and any results last
 */
public record Launch(Operation operation, int width, int height, Object[] arguments) {
    public Launch {
        Objects.requireNonNull(arguments[0], "kernel");
    }

    public static Launch forEach(int count, IndexKernel kernel) {
        return new Launch(Operation.FOR_EACH_INDEX, checked(count, "count"), 1, new Object[] {kernel});
    }

    public static Launch forEach(int width, int height, PointKernel kernel) {
        long points = (long) checked(width, "width") * checked(height, "height");
        if (points > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A launch has at most 2147483647 indices, but " + width + " by " + height + " is " + points);
        }
        return new Launch(Operation.FOR_EACH_POINT, width, height, new Object[] {kernel});
    }

    public static Launch forEach(List<?> list, ItemKernel<?> kernel) {
        Object[] items = list.toArray(new Object[0]);
        return new Launch(Operation.FOR_EACH_ITEM, items.length, 1, new Object[] {kernel, items});
    }

    public static Launch map(List<?> list, ItemFunction<?, ?> function) {
        Object[] items = list.toArray(new Object[0]);
        Object[] results = new Object[items.length];
        return new Launch(Operation.MAP_ITEMS, items.length, 1, new Object[] {function, items, results});
    }

    public static Launch map(int count, IndexFunction<?> function) {
        Object[] results = new Object[checked(count, "count")];
        return new Launch(Operation.MAP_RANGE, count, 1, new Object[] {function, results});
    }

    public static Launch run(List<? extends Kernel> list) {
        Kernel[] jobs = list.toArray(new Kernel[0]);
        for (int i = 0; i < jobs.length; i++) {
            if (jobs[i] == null) {
                throw new NullPointerException("Job " + i + " is null");
            }
        }
        return new Launch(Operation.RUN, jobs.length, 1, new Object[] {jobs});
    }

    /** The number of indices. */
    public int size() {
        return width * height;
    }

    public boolean isPlane() {
        return operation == Operation.FOR_EACH_POINT;
    }

    /** A launch can be cut between rows: those of a rectangle, or else single indices. */
    public Span rows() {
        return new Span(0, isPlane() ? height : width);
    }

    /** Where a map puts its results. */
    public Object[] results() {
        return (Object[]) arguments[arguments.length - 1];
    }

    static int checked(int extent, String name) {
        if (extent < 0) {
            throw new IllegalArgumentException("The " + name + " must not be negative, but is " + extent);
        }
        return extent;
    }
}
