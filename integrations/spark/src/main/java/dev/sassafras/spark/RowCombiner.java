package dev.sassafras.spark;

import dev.sassafras.Combiner;
import java.io.Serializable;

/**
 * The associative function of a reduction, which Spark can send to its executors.
 *
 * @param <R> the type of the terms
 */
@FunctionalInterface
public interface RowCombiner<R> extends Combiner<R>, Serializable {}
