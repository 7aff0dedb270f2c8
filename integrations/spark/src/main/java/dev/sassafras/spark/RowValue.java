package dev.sassafras.spark;

import java.io.Serializable;
import java.util.function.Function;

/**
 * Gives a row's value, which is not null, in a reduction by key. Spark can send it to its executors.
 *
 * @param <T> the type of the rows
 * @param <V> the type of the values
 */
@FunctionalInterface
public interface RowValue<T, V> extends Function<T, V>, Serializable {}
