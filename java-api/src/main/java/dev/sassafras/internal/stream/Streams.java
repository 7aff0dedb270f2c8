package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Sources;
import dev.sassafras.internal.fused.Stage;
import dev.sassafras.internal.launch.Items;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Where pipelines begin. */
public final class Streams {
    private Streams() {}

    public static <T> Stream<T> of(Target target, Collection<T> items) {
        Objects.requireNonNull(items, "items");
        Source source = (on, wanted) ->
                Batch.borrowing(Items.of(items instanceof List<T> list ? list : Arrays.asList(items.toArray()))
                        .list());
        boolean isSorted = items instanceof SortedSet<T> set && set.comparator() == null;
        return new ObjectPipeline<>(Plan.first(target, Segment.after(source, Kind.OBJECT), items::size, isSorted));
    }

    public static IntStream of(Target target, int[] values) {
        return new IntPipeline(over(target, new Sources.IntArray(values), values.length, Kind.INT));
    }

    public static LongStream of(Target target, long[] values) {
        return new LongPipeline(over(target, new Sources.LongArray(values), values.length, Kind.LONG));
    }

    public static DoubleStream of(Target target, double[] values) {
        return new DoublePipeline(over(target, new Sources.DoubleArray(values), values.length, Kind.DOUBLE));
    }

    public static IntStream range(Target target, int start, int end) {
        long count = Math.max(0, (long) end - start);
        if (count > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A range has at most 2147483647 numbers, but that from " + start + " to " + end + " has " + count);
        }
        return new IntPipeline(over(target, new Sources.Range(start), (int) count, Kind.INT));
    }

    public static void sort(Target target, int[] values) {
        sort(target, new Sources.IntArray(values), values.length, Kind.INT, values);
    }

    public static void sort(Target target, long[] values) {
        sort(target, new Sources.LongArray(values), values.length, Kind.LONG, values);
    }

    public static void sort(Target target, float[] values) {
        sort(target, new Sources.FloatArray(values), values.length, Kind.FLOAT, values);
    }

    public static void sort(Target target, double[] values) {
        sort(target, new Sources.DoubleArray(values), values.length, Kind.DOUBLE, values);
    }

    private static void sort(Target target, Stage array, int length, Kind kind, Object values) {
        try (Launcher on = new Launcher(target)) {
            Elements elements = Segment.over(array, length, kind).open(on, Source.ALL);
            on.unload(NumberSort.sort(elements, Source.ALL), values);
        }
    }

    private static Plan over(Target target, Stage leaf, int count, Kind kind) {
        return Plan.first(target, Segment.over(leaf, count, kind), () -> count, leaf instanceof Sources.Range);
    }
}
