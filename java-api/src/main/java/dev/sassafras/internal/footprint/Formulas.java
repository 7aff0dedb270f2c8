package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.BlockNeeds;
import java.util.List;

/** Works out the compiler's formulas, which are in postfix order. */
public final class Formulas {
    private Formulas() {}

    /** A division by zero fails in the kernel before the value is used, so any result will do. */
    public static int evaluate(List<BlockNeeds.Term> formula, long[] parameters, int... blockSize) {
        int[] stack = new int[formula.size()];
        int top = -1;
        for (int i = 0; i < formula.size(); i++) {
            BlockNeeds.Term term = formula.get(i);
            int value = switch (term.kind()) {
                case CONSTANT -> term.value();
                case PARAMETER -> (int) parameters[term.value()];
                case BLOCK_SIZE -> blockSize[term.value()];
                default -> {
                    top -= 2;
                    yield apply(term.kind(), stack[top + 1], stack[top + 2]);
                }
            };
            stack[++top] = value;
        }
        return stack[0];
    }

    private static int apply(BlockNeeds.TermKind operator, int left, int right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> right == 0 ? 0 : left / right;
            case SHIFT_LEFT -> left << right;
            case SHIFT_RIGHT -> left >> right;
            case CONSTANT, PARAMETER, BLOCK_SIZE -> throw new IllegalArgumentException("not an operator: " + operator);
        };
    }
}
