package dev.sassafras;

/** The terms of a reduction over a range with a {@code long} count. Each is computed once, and may write. */
@FunctionalInterface
public interface LongIndexTerm<R> {
    /**
     * Computes the term of one index.
     *
     * @param index from 0, and less than the range's size
     */
    R apply(long index);

    /** Terms that are {@code int} values. */
    @FunctionalInterface
    interface OfInt {
        /** As {@link LongIndexTerm#apply}. */
        int apply(long index);
    }

    /** Terms that are {@code long} values. */
    @FunctionalInterface
    interface OfLong {
        /** As {@link LongIndexTerm#apply}. */
        long apply(long index);
    }

    /** Terms that are {@code float} values. */
    @FunctionalInterface
    interface OfFloat {
        /** As {@link LongIndexTerm#apply}. */
        float apply(long index);
    }

    /** Terms that are {@code double} values. */
    @FunctionalInterface
    interface OfDouble {
        /** As {@link LongIndexTerm#apply}. */
        double apply(long index);
    }
}
