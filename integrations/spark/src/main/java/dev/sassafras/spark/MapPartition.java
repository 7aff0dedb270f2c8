package dev.sassafras.spark;

import dev.sassafras.ItemFunction;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import scala.Tuple2;

/** Turns each batch of a partition into results, lazily, so that only one batch and its results are in memory. */
record MapPartition<T, K, R>(KernelSource<K> source, Batches.Launch<T, K, Iterator<R>> launch)
        implements FlatMapFunction<Iterator<T>, R>, MapPartitionsFunction<T, R> {
    static <T, R> MapPartition<T, ?, R> mapping(KernelSource<ItemFunction<T, R>> source) {
        return new MapPartition<T, ItemFunction<T, R>, R>(
                source, (device, rows, function) -> device.map(rows, function).iterator());
    }

    static <T> MapPartition<T, ?, T> filtering(RowPredicate<T> predicate) {
        return new MapPartition<T, RowPredicate<T>, T>(
                KernelSource.of(predicate),
                (device, rows, test) -> device.stream(rows).filter(test).iterator());
    }

    /** Gives one pair for each key of a batch. */
    static <T, K, V> MapPartition<T, ?, Tuple2<K, V>> reducing(
            RowKey<T, K> key, RowValue<T, V> value, RowMerger<V> merger) {
        Objects.requireNonNull(value, "value");
        Objects.requireNonNull(merger, "merger");
        return new MapPartition<T, RowKey<T, K>, Tuple2<K, V>>(
                KernelSource.of(key),
                (device, rows, keyOf) ->
                        device.stream(rows).collect(Collectors.toMap(keyOf, value, merger)).entrySet().stream()
                                .map(entry -> new Tuple2<>(entry.getKey(), entry.getValue()))
                                .iterator());
    }

    @Override
    public Iterator<R> call(Iterator<T> rows) {
        Batches<T, K> batches = new Batches<>(rows, source);
        return new Iterator<>() {
            private Iterator<R> results = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!results.hasNext() && batches.hasNext()) {
                    // The last batch's results are not to outlive it.
                    results = Collections.emptyIterator();
                    results = batches.launchNext(launch);
                }
                return results.hasNext();
            }

            @Override
            public R next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return results.next();
            }
        };
    }
}
