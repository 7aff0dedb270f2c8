package dev.sassafras.spark;

import dev.sassafras.ItemFunction;
import dev.sassafras.ItemTerm;
import java.util.Objects;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;

/**
 * A Dataset whose next step runs on the executors' devices, as {@link GpuRDD} describes.
 *
 * <pre>{@code
 * Dataset<Double> prices = GpuDataset.of(trades).map(trade -> pricer.price(trade), Encoders.DOUBLE());
 * }</pre>
 *
 * @param <T> the type of the rows
 */
public final class GpuDataset<T> {
    private final Dataset<T> rows;

    private GpuDataset(Dataset<T> rows) {
        this.rows = rows;
    }

    /**
     * Wraps a Dataset.
     *
     * @param <T> the type of the rows
     * @param rows the Dataset
     * @return the wrapper
     */
    public static <T> GpuDataset<T> of(Dataset<T> rows) {
        return new GpuDataset<>(Objects.requireNonNull(rows, "rows"));
    }

    /**
     * Applies a function to each row, keeping the order and the partitions.
     *
     * @param <R> the type of the results
     * @param function the kernel
     * @param encoder encodes the results
     * @return the results
     */
    public <R> Dataset<R> map(RowFunction<T, R> function, Encoder<R> encoder) {
        return rows.mapPartitions(MapPartition.mapping(KernelSource.of(function)), encoder);
    }

    /**
     * Maps with a broadcast value, as {@link GpuRDD#mapWith(Broadcast, Function)} does.
     *
     * @param <B> the type of the value
     * @param <R> the type of the results
     * @param broadcast the value
     * @param function makes the kernel from the value
     * @param encoder encodes the results
     * @return the results
     */
    public <B, R> Dataset<R> mapWith(
            Broadcast<B> broadcast, Function<B, ItemFunction<T, R>> function, Encoder<R> encoder) {
        return rows.mapPartitions(MapPartition.mapping(KernelSource.of(broadcast, function)), encoder);
    }

    /**
     * Keeps the rows that pass a test, in their order and their partitions.
     *
     * @param predicate the kernel
     * @return those rows
     */
    public Dataset<T> filter(RowPredicate<T> predicate) {
        return rows.mapPartitions(MapPartition.filtering(predicate), rows.encoder());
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
        return GpuRDD.of(rows.javaRDD()).reduceByKey(key, value, merger);
    }

    /**
     * Combines a term for each row, as {@link GpuRDD#reduce} does.
     *
     * @param <R> the type of the terms
     * @param identity the result if there are no rows
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <R> R reduce(R identity, RowTerm<T, R> term, RowCombiner<R> combiner) {
        return GpuRDD.of(rows.javaRDD()).reduce(identity, term, combiner);
    }

    /**
     * Reduces with a broadcast value, as {@link GpuRDD#reduceWith} does.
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
        return GpuRDD.of(rows.javaRDD()).reduceWith(broadcast, identity, term, combiner);
    }
}
