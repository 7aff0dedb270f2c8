package dev.sassafras.spark;

import java.io.Serializable;
import java.util.function.Predicate;

/**
 * The test of a filter, which Spark can send to its executors.
 *
 * @param <T> the type of the rows
 */
@FunctionalInterface
public interface RowPredicate<T> extends Predicate<T>, Serializable {}
