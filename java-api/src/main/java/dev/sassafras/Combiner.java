package dev.sassafras;

/** The function of a reduction. It is associative and changes neither operand; it need not be commutative. */
@FunctionalInterface
public interface Combiner<R> {
    /**
     * Combines the values of two neighbouring stretches.
     *
     * @param left the value of the lower indices
     * @param right the value of the higher ones
     */
    R combine(R left, R right);

    /** Combines {@code int} values. */
    @FunctionalInterface
    interface OfInt {
        /** As {@link Combiner#combine}. */
        int combine(int left, int right);
    }

    /** Combines {@code long} values. */
    @FunctionalInterface
    interface OfLong {
        /** As {@link Combiner#combine}. */
        long combine(long left, long right);
    }

    /** Combines {@code float} values. */
    @FunctionalInterface
    interface OfFloat {
        /** As {@link Combiner#combine}. */
        float combine(float left, float right);
    }

    /** Combines {@code double} values. */
    @FunctionalInterface
    interface OfDouble {
        /** As {@link Combiner#combine}. */
        double combine(double left, double right);
    }
}
