package dev.sassafras;

/** A function of a list's items, for {@link Device#map(java.util.List, ItemFunction)}. */
@FunctionalInterface
public interface ItemFunction<T, R> {
    /**
     * Computes the result for one item.
     *
     * @return the result, which may be null
     */
    R apply(T item);
}
