package dev.sassafras.internal.fused;

import dev.sassafras.Combiner;
import dev.sassafras.Gpu;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** A reduction of numbers by the program's operator. An identity comes before the first element, as in a loop. */
public abstract class Fold extends Fused
        implements IndexTerm<Fold.Partial>, ItemTerm<Object, Fold.Partial>, Combiner<Fold.Partial> {
    private final Stage stages;
    private final boolean hasIdentity;
    private final long identity;

    public record Partial(boolean isPresent, long bits) {}

    Fold(Stage stages, Partial identity) {
        this.stages = stages;
        this.hasIdentity = identity.isPresent;
        this.identity = identity.bits;
    }

    abstract long operate(long left, long right);

    @Override
    public final Partial apply(int index) {
        return termAt(new Cursor(index, null));
    }

    @Override
    public final Partial apply(Object item) {
        return termAt(new Cursor(Gpu.threadId(), item));
    }

    @Override
    public final Partial combine(Partial left, Partial right) {
        return joined(left.isPresent, left.bits, right.isPresent, right.bits);
    }

    private Partial termAt(Cursor at) {
        return joined(hasIdentity && at.index == 0, identity, has(stages, at), at.bits);
    }

    private Partial joined(boolean hasLeft, long left, boolean hasRight, long right) {
        long bits = hasLeft && hasRight ? operate(left, right) : hasLeft ? left : right;
        return new Partial(hasLeft || hasRight, bits);
    }

    public static final class OfInts extends Fold {
        private final IntBinaryOperator operator;

        public OfInts(Stage stages, IntBinaryOperator operator, Partial identity) {
            super(stages, identity);
            this.operator = Objects.requireNonNull(operator);
        }

        @Override
        long operate(long left, long right) {
            return operator.applyAsInt((int) left, (int) right);
        }
    }

    public static final class OfLongs extends Fold {
        private final LongBinaryOperator operator;

        public OfLongs(Stage stages, LongBinaryOperator operator, Partial identity) {
            super(stages, identity);
            this.operator = Objects.requireNonNull(operator);
        }

        @Override
        long operate(long left, long right) {
            return operator.applyAsLong(left, right);
        }
    }

    public static final class OfDoubles extends Fold {
        private final DoubleBinaryOperator operator;

        public OfDoubles(Stage stages, DoubleBinaryOperator operator, Partial identity) {
            super(stages, identity);
            this.operator = Objects.requireNonNull(operator);
        }

        @Override
        long operate(long left, long right) {
            double result = operator.applyAsDouble(Double.longBitsToDouble(left), Double.longBitsToDouble(right));
            return Double.doubleToRawLongBits(result);
        }
    }
}
