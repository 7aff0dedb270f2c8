package dev.sassafras.internal.footprint;

import java.util.Arrays;

/** A base plus a multiple of each variable. A <i>box</i> gives each variable a span that is not empty. */
record Sum(long base, long[] factors) {
    static final Span INTS = new Span(Integer.MIN_VALUE, Integer.MAX_VALUE + 1L);
    /** No sum of such terms overflows, and with a larger one the sum is far outside the {@code int}s. */
    private static final long MAX_TERM = 1L << 40;

    /** Returns null if it may leave the {@code int}s, where the kernel's value wraps. */
    Span over(Span[] box) {
        long least = base;
        long most = base;
        for (int variable = 0; variable < factors.length; variable++) {
            if (factors[variable] == 0) {
                continue;
            } else if (box[variable] == null) {
                return null;
            }
            long atFirst = factors[variable] * box[variable].first();
            long atLast = factors[variable] * (box[variable].end() - 1);
            if (Math.abs(atLast) > MAX_TERM) {
                return null;
            }
            least += Math.min(atFirst, atLast);
            most += Math.max(atFirst, atLast);
        }
        Span values = new Span(least, most + 1);
        return INTS.contains(values) ? values : null;
    }

    boolean isParallelTo(Sum other) {
        return Arrays.equals(factors, other.factors);
    }

    /** Whether it leaves no gaps, if each of its values stands for so many consecutive ones. */
    boolean isDense(Span[] box, long run) {
        long reach = run;
        boolean[] isUsed = new boolean[factors.length];
        for (int variable = 0; variable < factors.length; variable++) {
            isUsed[variable] = factors[variable] == 0 || box[variable].length() == 1;
        }
        for (int variable = 0; variable < factors.length; variable++) {
            if (!isUsed[variable] && Math.abs(factors[variable]) <= reach) {
                reach += Math.abs(factors[variable]) * (box[variable].length() - 1);
                isUsed[variable] = true;
                variable = -1;
            }
        }
        return reach == over(box).length() + run - 1;
    }
}
