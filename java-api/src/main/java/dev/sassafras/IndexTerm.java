package dev.sassafras;

/** The terms of a reduction over a range. Each is computed once, and may write. */
@FunctionalInterface
public interface IndexTerm<R> {
    /**
     * Computes the term of one index.
     *
     * @param index from 0, and less than the range's size
     */
    R apply(int index);

    /** Terms that are {@code int} values. */
    @FunctionalInterface
    interface OfInt {
        /** As {@link IndexTerm#apply}. */
        int apply(int index);
    }

    /** Terms that are {@code long} values. */
    @FunctionalInterface
    interface OfLong {
        /** As {@link IndexTerm#apply}. */
        long apply(int index);
    }

    /** Terms that are {@code float} values. */
    @FunctionalInterface
    interface OfFloat {
        /** As {@link IndexTerm#apply}. */
        float apply(int index);
    }

    /** Terms that are {@code double} values. */
    @FunctionalInterface
    interface OfDouble {
        /** As {@link IndexTerm#apply}. */
        double apply(int index);
    }
}
