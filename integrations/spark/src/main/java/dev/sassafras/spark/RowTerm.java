package dev.sassafras.spark;

import dev.sassafras.ItemTerm;
import java.io.Serializable;

/**
 * The term of a reduction, which Spark can send to its executors.
 *
 * @param <T> the type of the rows
 * @param <R> the type of the terms
 */
@FunctionalInterface
public interface RowTerm<T, R> extends ItemTerm<T, R>, Serializable {}
