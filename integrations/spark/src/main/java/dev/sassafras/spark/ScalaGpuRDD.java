package dev.sassafras.spark;

import dev.sassafras.ItemFunction;
import dev.sassafras.ItemTerm;
import java.io.Serializable;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import scala.Function1;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * What {@link GpuRDD#of(RDD)} gives for an RDD of Spark's Scala API. It is a class of its own, since Scala infers
 * fewer of a lambda's types for a method that is overloaded.
 *
 * <pre>{@code
 * val lengths: RDD[Double] = GpuRDD.of(points).map(_.length, classTag[Double])
 * }</pre>
 *
 * @param <T> the type of the rows
 */
public final class ScalaGpuRDD<T> {
    private final RDD<T> rows;

    ScalaGpuRDD(RDD<T> rows) {
        this.rows = rows;
    }

    /**
     * Maps as {@link GpuRDD#map} does.
     *
     * @param <R> the type of the results
     * @param function the kernel
     * @param results the class of the results
     * @return the results
     */
    public <R> RDD<R> map(RowFunction<T, R> function, ClassTag<R> results) {
        return mapPartitions(KernelSource.of(function), results);
    }

    /**
     * Maps with a broadcast value, as {@link GpuRDD#mapWith} does.
     *
     * @param <B> the type of the value
     * @param <R> the type of the results
     * @param broadcast the value
     * @param function makes the kernel from the value
     * @param results the class of the results
     * @return the results
     */
    public <B, R> RDD<R> mapWith(
            Broadcast<B> broadcast, Function<B, ItemFunction<T, R>> function, ClassTag<R> results) {
        return mapPartitions(KernelSource.of(broadcast, function), results);
    }

    /**
     * Keeps the rows that pass a test, in their order and their partitions.
     *
     * @param predicate the kernel
     * @return those rows
     */
    public RDD<T> filter(RowPredicate<T> predicate) {
        return GpuRDD.of(rows.toJavaRDD()).filter(predicate).rdd();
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
    public <K, V> RDD<Tuple2<K, V>> reduceByKey(RowKey<T, K> key, RowValue<T, V> value, RowMerger<V> merger) {
        return GpuRDD.of(rows.toJavaRDD()).reduceByKey(key, value, merger).rdd();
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
        return GpuRDD.of(rows.toJavaRDD()).reduce(identity, term, combiner);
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
        return GpuRDD.of(rows.toJavaRDD()).reduceWith(broadcast, identity, term, combiner);
    }

    private <R> RDD<R> mapPartitions(KernelSource<ItemFunction<T, R>> source, ClassTag<R> results) {
        return rows.mapPartitions(new InScala<>(MapPartition.mapping(source)), false, results);
    }

    private record InScala<T, R>(MapPartition<T, ?, R> mapping)
            implements Function1<Iterator<T>, Iterator<R>>, Serializable {
        @Override
        public Iterator<R> apply(Iterator<T> partition) {
            return CollectionConverters.asScala(mapping.call(CollectionConverters.asJava(partition)));
        }
    }
}
