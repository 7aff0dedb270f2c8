package dev.sassafras;

/**
 * The terms of a reduction over a list. Each is computed once, and may write.
 *
 * @param <T> the type of the items
 * @param <R> the type of the terms
 */
@FunctionalInterface
public interface ItemTerm<T, R> {
    /**
     * Computes the term of one item.
     *
     * @param item the item
     * @return the term
     */
    R apply(T item);

    /**
     * Terms that are {@code int} values.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    interface OfInt<T> {
        /**
         * Computes the term of one item.
         *
         * @param item the item
         * @return the term
         */
        int apply(T item);
    }

    /**
     * Terms that are {@code long} values.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    interface OfLong<T> {
        /**
         * Computes the term of one item.
         *
         * @param item the item
         * @return the term
         */
        long apply(T item);
    }

    /**
     * Terms that are {@code float} values.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    interface OfFloat<T> {
        /**
         * Computes the term of one item.
         *
         * @param item the item
         * @return the term
         */
        float apply(T item);
    }

    /**
     * Terms that are {@code double} values.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    interface OfDouble<T> {
        /**
         * Computes the term of one item.
         *
         * @param item the item
         * @return the term
         */
        double apply(T item);
    }
}
