package dev.sassafras;

/** A function of a range's indices, for {@link Device#map(int, IndexFunction)}. */
@FunctionalInterface
public interface IndexFunction<R> {
    /**
     * Computes the result for one index.
     *
     * @param index from 0, and less than the range's size
     * @return the result, which may be null
     */
    R apply(int index);
}
