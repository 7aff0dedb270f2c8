package dev.sassafras.spark;

import dev.sassafras.ItemTerm;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;

/** Reduces a partition to one value, or to none if it is empty. The JVM combines the batches and the partitions. */
record ReducePartition<T, R>(KernelSource<ItemTerm<T, R>> source, RowCombiner<R> combiner)
        implements FlatMapFunction<Iterator<T>, R> {
    ReducePartition {
        Objects.requireNonNull(combiner, "combiner");
    }

    /** Spark's own {@code reduce} would combine the partitions in the order in which they finish. */
    R reduce(JavaRDD<T> rows, R identity) {
        List<R> parts = rows.mapPartitions(this).collect();
        R total = parts.isEmpty() ? identity : parts.get(0);
        for (int i = 1; i < parts.size(); i++) {
            total = combiner.combine(total, parts.get(i));
        }
        return total;
    }

    @Override
    public Iterator<R> call(Iterator<T> rows) {
        Batches<T, ItemTerm<T, R>> batches = new Batches<>(rows, source);
        if (!batches.hasNext()) {
            return Collections.emptyIterator();
        }
        R total = reduceNext(batches);
        while (batches.hasNext()) {
            total = combiner.combine(total, reduceNext(batches));
        }
        return Collections.singleton(total).iterator();
    }

    /** No batch is empty, so the identity is never needed. */
    private R reduceNext(Batches<T, ItemTerm<T, R>> batches) {
        return batches.launchNext((device, items, term) -> device.reduce(items, null, term, combiner));
    }
}
