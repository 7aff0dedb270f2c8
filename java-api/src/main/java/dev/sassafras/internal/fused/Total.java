package dev.sassafras.internal.fused;

import dev.sassafras.Combiner;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;

/** A reduction to one number. An element that is dropped counts as zero. */
public abstract class Total extends Fused implements IndexTerm.OfLong, ItemTerm.OfLong<Object>, Combiner.OfLong {
    private final Stage stages;

    Total(Stage stages) {
        this.stages = stages;
    }

    long term(long bits) {
        return bits;
    }

    @Override
    public long combine(long left, long right) {
        return left + right;
    }

    @Override
    public final long apply(int index) {
        return termAt(new Cursor(index, null));
    }

    @Override
    public final long apply(Object item) {
        return termAt(new Cursor(0, item));
    }

    private long termAt(Cursor at) {
        return has(stages, at) ? term(at.bits) : 0;
    }

    public static final class Count extends Total {
        public Count(Stage stages) {
            super(stages);
        }

        @Override
        long term(long bits) {
            return 1;
        }
    }

    public static final class OfIntegers extends Total {
        public OfIntegers(Stage stages) {
            super(stages);
        }
    }

    /** Its result is the sum's bits. */
    public static final class OfDoubles extends Total {
        public OfDoubles(Stage stages) {
            super(stages);
        }

        @Override
        public long combine(long left, long right) {
            return Double.doubleToRawLongBits(Double.longBitsToDouble(left) + Double.longBitsToDouble(right));
        }
    }
}
