package dev.sassafras;

/** The body of a loop over a range, for {@link Device#forEachLong}. */
@FunctionalInterface
public interface LongIndexKernel {
    /**
     * Does the work of one index.
     *
     * @param index from 0, and less than the range's size
     */
    void run(long index);
}
