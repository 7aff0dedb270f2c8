package dev.sassafras.internal.fused;

import dev.sassafras.Combiner;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;

/** A reduction to the count, the sum, the least and the greatest. */
public abstract class Statistics extends Fused
        implements IndexTerm<Statistics.Summary>, ItemTerm<Object, Statistics.Summary>, Combiner<Statistics.Summary> {
    private final Stage stages;

    /** Those of {@code double}s are their bits. */
    public record Summary(long count, long sum, long min, long max) {}

    Statistics(Stage stages) {
        this.stages = stages;
    }

    /** The summary of one number, or of none. */
    public abstract Summary summarize(boolean isPresent, long bits);

    @Override
    public final Summary apply(int index) {
        return termAt(new Cursor(index, null));
    }

    @Override
    public final Summary apply(Object item) {
        return termAt(new Cursor(0, item));
    }

    private Summary termAt(Cursor at) {
        return summarize(has(stages, at), at.bits);
    }

    public static final class OfIntegers extends Statistics {
        public OfIntegers(Stage stages) {
            super(stages);
        }

        @Override
        public Summary summarize(boolean isPresent, long bits) {
            long min = isPresent ? bits : Long.MAX_VALUE;
            long max = isPresent ? bits : Long.MIN_VALUE;
            return new Summary(isPresent ? 1 : 0, isPresent ? bits : 0, min, max);
        }

        @Override
        public Summary combine(Summary left, Summary right) {
            return new Summary(
                    left.count + right.count,
                    left.sum + right.sum,
                    Math.min(left.min, right.min),
                    Math.max(left.max, right.max));
        }
    }

    public static final class OfDoubles extends Statistics {
        public OfDoubles(Stage stages) {
            super(stages);
        }

        @Override
        public Summary summarize(boolean isPresent, long bits) {
            long min = isPresent ? bits : bits(Double.POSITIVE_INFINITY);
            long max = isPresent ? bits : bits(Double.NEGATIVE_INFINITY);
            return new Summary(isPresent ? 1 : 0, isPresent ? bits : 0, min, max);
        }

        @Override
        public Summary combine(Summary left, Summary right) {
            return new Summary(
                    left.count + right.count,
                    bits(value(left.sum) + value(right.sum)),
                    bits(Math.min(value(left.min), value(right.min))),
                    bits(Math.max(value(left.max), value(right.max))));
        }

        private static long bits(double value) {
            return Double.doubleToRawLongBits(value);
        }

        private static double value(long bits) {
            return Double.longBitsToDouble(bits);
        }
    }
}
