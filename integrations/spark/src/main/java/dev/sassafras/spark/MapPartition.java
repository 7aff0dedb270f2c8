package dev.sassafras.spark;

import dev.sassafras.ItemFunction;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;

/** Maps a partition lazily, so that only one batch and its results are in memory. */
record MapPartition<T, R>(KernelSource<ItemFunction<T, R>> source)
        implements FlatMapFunction<Iterator<T>, R>, MapPartitionsFunction<T, R> {
    @Override
    public Iterator<R> call(Iterator<T> rows) {
        Batches<T, ItemFunction<T, R>> batches = new Batches<>(rows, source);
        return new Iterator<>() {
            private Iterator<R> results = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                return results.hasNext() || batches.hasNext();
            }

            @Override
            public R next() {
                if (!results.hasNext()) {
                    if (!batches.hasNext()) {
                        throw new NoSuchElementException();
                    }
                    results = Collections.emptyIterator();
                    List<R> batch = batches.launchNext((device, items, function) -> device.map(items, function));
                    results = batch.iterator();
                }
                return results.next();
            }
        };
    }
}
