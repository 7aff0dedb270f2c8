package dev.sassafras;

/**
 * The function of a reduction. It is associative and changes neither operand; it need not be commutative.
 *
 * @param <R> the type of the terms
 */
@FunctionalInterface
public interface Combiner<R> {
    /**
     * Combines the values of two neighbouring stretches.
     *
     * @param left the value of the lower indices
     * @param right the value of the higher ones
     * @return the value of both
     */
    R combine(R left, R right);

    /**
     * Combines {@code int} values.
     */
    @FunctionalInterface
    interface OfInt {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         * @return the value of both
         */
        int combine(int left, int right);
    }

    /**
     * Combines {@code long} values.
     */
    @FunctionalInterface
    interface OfLong {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         * @return the value of both
         */
        long combine(long left, long right);
    }

    /**
     * Combines {@code float} values.
     */
    @FunctionalInterface
    interface OfFloat {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         * @return the value of both
         */
        float combine(float left, float right);
    }

    /**
     * Combines {@code double} values.
     */
    @FunctionalInterface
    interface OfDouble {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         * @return the value of both
         */
        double combine(double left, double right);
    }
}
