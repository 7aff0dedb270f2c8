package dev.sassafras.spark;

import dev.sassafras.ItemFunction;
import java.io.Serializable;

/**
 * The function of a map, which Spark can send to its executors.
 *
 * @param <T> the type of the rows
 * @param <R> the type of the results
 */
@FunctionalInterface
public interface RowFunction<T, R> extends ItemFunction<T, R>, Serializable {}
