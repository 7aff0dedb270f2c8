package dev.sassafras;

/** The body of a loop over a range, for {@link Device#forEach(int, IndexKernel)}. */
@FunctionalInterface
public interface IndexKernel {
    /**
     * Does the work of one index.
     *
     * @param index from 0, and less than the range's size
     */
    void run(int index);
}
