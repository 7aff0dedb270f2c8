package dev.sassafras;

/**
 * The body of a loop over a list, for {@link Device#forEach(java.util.List, ItemKernel)}.
 *
 * @param <T> the type of the items
 */
@FunctionalInterface
public interface ItemKernel<T> {
    /**
     * Does the work of one item.
     *
     * @param item an element of the list
     */
    void run(T item);
}
