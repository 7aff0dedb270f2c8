package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.Footprint.RangeKind;
import dev.sassafras.internal.jni.Footprint.RangeTerm;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Does the compiler's interval arithmetic. An empty span is the value of code that no index comes to. */
final class Ranges {
    private Ranges() {}

    /** A variable is null if it may be any number. */
    static Span evaluate(List<RangeTerm> range, long[] parameters, Span[] variables) {
        Span[] stack = new Span[range.size()];
        int top = -1;
        for (RangeTerm term : range) {
            Span values = switch (term.kind()) {
                case CONSTANT -> just(term.value());
                case PARAMETER -> just((int) parameters[term.value()]);
                case VARIABLE -> variables[term.value()];
                case ANY -> null;
                default -> {
                    top -= 2;
                    yield apply(term.kind(), stack[top + 1], stack[top + 2]);
                }
            };
            // Outside the ints the kernel's value wraps.
            stack[++top] = values != null && Sum.INTS.contains(values) ? values : Sum.INTS;
        }
        return stack[0];
    }

    private static Span apply(RangeKind operator, Span left, Span right) {
        if (operator != RangeKind.EITHER && (left.isEmpty() || right.isEmpty())) {
            return Span.EMPTY;
        }
        boolean isShift = right.first() >= 0 && right.end() <= Integer.SIZE;
        return switch (operator) {
            case ADD -> atCorners(left, right, Long::sum);
            case SUBTRACT -> atCorners(left, right, (a, b) -> a - b);
            case MULTIPLY -> atCorners(left, right, (a, b) -> a * b);
            case DIVIDE -> right.first() > 0 ? atCorners(left, right, (a, b) -> a / b) : null;
            case SHIFT_LEFT -> isShift ? atCorners(left, right, (a, b) -> a << b) : null;
            case SHIFT_RIGHT -> isShift ? atCorners(left, right, (a, b) -> a >> b) : null;
            case MIN -> atCorners(left, right, Math::min);
            case MAX -> atCorners(left, right, Math::max);
            case REMAINDER ->
                right.first() > 0 ? left.hull(just(0)).within(new Span(2 - right.end(), right.end() - 1)) : null;
            case AND -> masked(left).within(masked(right));
            case EITHER -> left.hull(right);
            case LESS -> new Span(left.first(), Math.min(left.end(), right.end() - 1));
            case AT_MOST -> new Span(left.first(), Math.min(left.end(), right.end()));
            case GREATER -> new Span(Math.max(left.first(), right.first() + 1), left.end());
            case AT_LEAST -> new Span(Math.max(left.first(), right.first()), left.end());
            case OTHER ->
                new Span(
                        left.first() + (right.equals(just(left.first())) ? 1 : 0),
                        left.end() - (right.equals(just(left.end() - 1)) ? 1 : 0));
            case CONSTANT, PARAMETER, VARIABLE, ANY ->
                throw new IllegalArgumentException("not an operator: " + operator);
        };
    }

    /** For an operator that is monotonic in each operand. */
    private static Span atCorners(Span left, Span right, LongBinaryOperator operator) {
        return just(operator.applyAsLong(left.first(), right.first()))
                .hull(just(operator.applyAsLong(left.first(), right.end() - 1)))
                .hull(just(operator.applyAsLong(left.end() - 1, right.first())))
                .hull(just(operator.applyAsLong(left.end() - 1, right.end() - 1)));
    }

    private static Span masked(Span mask) {
        return mask.first() >= 0 ? new Span(0, mask.end()) : Sum.INTS;
    }

    private static Span just(long value) {
        return new Span(value, value + 1);
    }
}
