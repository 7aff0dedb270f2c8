package dev.sassafras;

/**
 * A function of a list's items, for {@link Device#map(java.util.List, ItemFunction)}.
 *
 * @param <T> the type of the items
 * @param <R> the type of the results
 */
@FunctionalInterface
public interface ItemFunction<T, R> {
    /**
     * Computes the result for one item.
     *
     * @param item an element of the list
     * @return the result, which may be null
     */
    R apply(T item);
}
