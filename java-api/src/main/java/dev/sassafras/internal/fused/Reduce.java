package dev.sassafras.internal.fused;

import dev.sassafras.Combiner;
import dev.sassafras.Gpu;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.BinaryOperator;

/** As {@link Fold}, for objects. The kernel object itself stands for no element. */
public class Reduce extends Fused implements IndexTerm<Object>, ItemTerm<Object, Object>, Combiner<Object> {
    private final Stage stages;
    private final BinaryOperator<Object> operator;

    public Reduce(Stage stages, BinaryOperator<Object> operator) {
        this.stages = stages;
        this.operator = Objects.requireNonNull(operator);
    }

    @Override
    public final Object apply(int index) {
        return termAt(new Cursor(index, null));
    }

    @Override
    public final Object apply(Object item) {
        return termAt(new Cursor(Gpu.threadId(), item));
    }

    @Override
    public final Object combine(Object left, Object right) {
        return left instanceof Reduce ? right : right instanceof Reduce ? left : operator.apply(left, right);
    }

    Object termAt(Cursor at) {
        Object element = pull(stages, at);
        return at.isPresent ? element : this;
    }

    public static final class FromIdentity extends Reduce {
        private final Object identity;

        public FromIdentity(Stage stages, BinaryOperator<Object> operator, Object identity) {
            super(stages, operator);
            this.identity = identity;
        }

        @Override
        Object termAt(Cursor at) {
            Object term = super.termAt(at);
            return at.index == 0 ? combine(identity, term) : term;
        }
    }

    /** Of equal elements, this and the next give the first. */
    public record Least(Comparator<Object> comparator) implements BinaryOperator<Object> {
        @Override
        public Object apply(Object left, Object right) {
            return comparator.compare(left, right) <= 0 ? left : right;
        }
    }

    public record Greatest(Comparator<Object> comparator) implements BinaryOperator<Object> {
        @Override
        public Object apply(Object left, Object right) {
            return comparator.compare(left, right) >= 0 ? left : right;
        }
    }
}
