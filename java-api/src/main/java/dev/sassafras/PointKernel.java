package dev.sassafras;

/** The body of a loop over a rectangle, for {@link Device#forEach(int, int, PointKernel)}. */
@FunctionalInterface
public interface PointKernel {
    /**
     * Does the work of one point.
     *
     * @param x from 0, and less than the width
     * @param y from 0, and less than the height
     */
    void run(int x, int y);
}
