package dev.sassafras.spark;

import java.io.Serializable;
import java.util.function.Function;

/**
 * Gives a row's key in a reduction by key. Spark can send it to its executors.
 *
 * @param <T> the type of the rows
 * @param <K> the type of the keys
 */
@FunctionalInterface
public interface RowKey<T, K> extends Function<T, K>, Serializable {}
