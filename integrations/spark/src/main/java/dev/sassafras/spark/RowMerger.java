package dev.sassafras.spark;

import java.io.Serializable;
import java.util.function.BinaryOperator;

/**
 * The associative and commutative function of a reduction by key, which Spark can send to its executors.
 *
 * @param <V> the type of the values
 */
@FunctionalInterface
public interface RowMerger<V> extends BinaryOperator<V>, Serializable {}
