package dev.sassafras;

/** The body of a loop over a list, for {@link Device#forEach(java.util.List, ItemKernel)}. */
@FunctionalInterface
public interface ItemKernel<T> {
    /** Does the work of one item. */
    void run(T item);
}
