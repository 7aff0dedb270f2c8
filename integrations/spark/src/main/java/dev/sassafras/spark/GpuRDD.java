package dev.sassafras.spark;

import dev.sassafras.ItemFunction;
import dev.sassafras.ItemTerm;
import java.util.Objects;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;

/**
 * An RDD whose next step runs on the executors' devices.
 *
 * <pre>{@code
 * JavaRDD<Quote> quotes = GpuRDD.of(trades).map(trade -> pricer.quote(trade));
 * JavaRDD<Double> scores = GpuRDD.of(points).mapWith(sharedModel, model -> point -> model.score(point));
 * }</pre>
 *
 * <p>Each partition is cut into batches, and each batch is one launch. A kernel's exception fails the task as itself.
 *
 * @param <T> the type of the rows
 */
public final class GpuRDD<T> {
    private final JavaRDD<T> rows;

    private GpuRDD(JavaRDD<T> rows) {
        this.rows = rows;
    }

    /**
     * Wraps an RDD of Spark's Java API.
     *
     * @param <T> the type of the rows
     * @param rows the RDD
     * @return the wrapper
     */
    public static <T> GpuRDD<T> of(JavaRDD<T> rows) {
        return new GpuRDD<>(Objects.requireNonNull(rows, "rows"));
    }

    /**
     * Wraps an RDD of Spark's Scala API.
     *
     * @param <T> the type of the rows
     * @param rows the RDD
     * @return the wrapper
     */
    public static <T> ScalaGpuRDD<T> of(RDD<T> rows) {
        return new ScalaGpuRDD<>(Objects.requireNonNull(rows, "rows"));
    }

    /**
     * Applies a function to each row, keeping the order and the partitions.
     *
     * @param <R> the type of the results
     * @param function the kernel
     * @return the results
     */
    public <R> JavaRDD<R> map(RowFunction<T, R> function) {
        return rows.mapPartitions(MapPartition.mapping(KernelSource.of(function)));
    }

    /**
     * Maps with a broadcast value, which is copied to each device once and stays there. Kernels must not change it.
     *
     * @param <B> the type of the value
     * @param <R> the type of the results
     * @param broadcast the value
     * @param function makes the kernel from the value; it is called once a partition, on the executor's JVM
     * @return the results
     */
    public <B, R> JavaRDD<R> mapWith(Broadcast<B> broadcast, Function<B, ItemFunction<T, R>> function) {
        return rows.mapPartitions(MapPartition.mapping(KernelSource.of(broadcast, function)));
    }

    /**
     * Keeps the rows that pass a test, in their order and their partitions.
     *
     * @param predicate the kernel
     * @return those rows
     */
    public JavaRDD<T> filter(RowPredicate<T> predicate) {
        return rows.mapPartitions(MapPartition.filtering(predicate), true);
    }

    /**
     * Merges the values of each key. A device does that for each batch, and Spark's own {@code reduceByKey} for the rest.
     *
     * @param <K> the type of the keys
     * @param <V> the type of the values
     * @param key gives a row's key
     * @param value gives its value
     * @param merger merges two values, and gives no null
     * @return one pair for each key
     */
    public <K, V> JavaPairRDD<K, V> reduceByKey(RowKey<T, K> key, RowValue<T, V> value, RowMerger<V> merger) {
        return JavaPairRDD.fromJavaRDD(rows.mapPartitions(MapPartition.reducing(key, value, merger)))
                .reduceByKey(merger::apply);
    }

    /**
     * Runs a job that combines a term for each row, in the order of the rows. The grouping depends only on the sizes of
     * the partitions and of a batch.
     *
     * @param <R> the type of the terms
     * @param identity the combiner's identity, which is the result if there are no rows; it may be null
     * @param term computes one term
     * @param combiner an associative function, which need not be commutative
     * @return the combination of all terms
     */
    public <R> R reduce(R identity, RowTerm<T, R> term, RowCombiner<R> combiner) {
        return new ReducePartition<T, R>(KernelSource.of(term), combiner).reduce(rows, identity);
    }

    /**
     * Reduces as {@link #reduce} does, with a broadcast value as {@link #mapWith} has.
     *
     * @param <B> the type of the value
     * @param <R> the type of the terms
     * @param broadcast the value
     * @param identity the result if there are no rows
     * @param term makes the function that computes one term from the value
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <B, R> R reduceWith(
            Broadcast<B> broadcast, R identity, Function<B, ItemTerm<T, R>> term, RowCombiner<R> combiner) {
        return new ReducePartition<>(KernelSource.of(broadcast, term), combiner).reduce(rows, identity);
    }
}
