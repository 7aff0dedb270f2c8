package dev.sassafras;

/**
 * The terms of a reduction over a range. Each is computed once, and may write.
 *
 * @param <R> the type of the terms
 */
@FunctionalInterface
public interface IndexTerm<R> {
    /**
     * Computes the term of one index.
     *
     * @param index from 0, and less than the range's size
     * @return the term
     */
    R apply(int index);

    /**
     * Terms that are {@code int} values.
     */
    @FunctionalInterface
    interface OfInt {
        /**
         * Computes the term of one index.
         *
         * @param index from 0, and less than the range's size
         * @return the term
         */
        int apply(int index);
    }

    /**
     * Terms that are {@code long} values.
     */
    @FunctionalInterface
    interface OfLong {
        /**
         * Computes the term of one index.
         *
         * @param index from 0, and less than the range's size
         * @return the term
         */
        long apply(int index);
    }

    /**
     * Terms that are {@code float} values.
     */
    @FunctionalInterface
    interface OfFloat {
        /**
         * Computes the term of one index.
         *
         * @param index from 0, and less than the range's size
         * @return the term
         */
        float apply(int index);
    }

    /**
     * Terms that are {@code double} values.
     */
    @FunctionalInterface
    interface OfDouble {
        /**
         * Computes the term of one index.
         *
         * @param index from 0, and less than the range's size
         * @return the term
         */
        double apply(int index);
    }
}
