package dev.sassafras;

/** The terms of a reduction over a list. Each is computed once, and may write. */
@FunctionalInterface
public interface ItemTerm<T, R> {
    /** Computes the term of one item. */
    R apply(T item);

    /** Terms that are {@code int} values. */
    @FunctionalInterface
    interface OfInt<T> {
        /** As {@link ItemTerm#apply}. */
        int apply(T item);
    }

    /** Terms that are {@code long} values. */
    @FunctionalInterface
    interface OfLong<T> {
        /** As {@link ItemTerm#apply}. */
        long apply(T item);
    }

    /** Terms that are {@code float} values. */
    @FunctionalInterface
    interface OfFloat<T> {
        /** As {@link ItemTerm#apply}. */
        float apply(T item);
    }

    /** Terms that are {@code double} values. */
    @FunctionalInterface
    interface OfDouble<T> {
        /** As {@link ItemTerm#apply}. */
        double apply(T item);
    }
}
