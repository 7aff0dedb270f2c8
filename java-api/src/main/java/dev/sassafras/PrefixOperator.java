package dev.sassafras;

/** The functions of scans. Each is associative; it need not be commutative. */
public final class PrefixOperator {
    private PrefixOperator() {}

    /** Combines {@code int} values. */
    @FunctionalInterface
    public interface OfInt {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         */
        int combine(int left, int right);
    }

    /** Combines {@code long} values. */
    @FunctionalInterface
    public interface OfLong {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         */
        long combine(long left, long right);
    }

    /** Combines {@code float} values. */
    @FunctionalInterface
    public interface OfFloat {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         */
        float combine(float left, float right);
    }

    /** Combines {@code double} values. */
    @FunctionalInterface
    public interface OfDouble {
        /**
         * Combines the values of two neighbouring stretches.
         *
         * @param left the value of the lower indices
         * @param right the value of the higher ones
         */
        double combine(double left, double right);
    }
}
