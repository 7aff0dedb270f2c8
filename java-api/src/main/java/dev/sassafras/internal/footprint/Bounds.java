package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.BlockNeeds.Term;
import dev.sassafras.internal.jni.Footprint;
import java.util.Arrays;
import java.util.List;

/**
 * The least and the greatest value of an index over a whole launch. Unlike an {@link IndexSpace} it serves one launch
 * after another, and allocates nothing for them.
 */
public final class Bounds {
    private static final int FIRST_COUNTER = 2;
    /** Within this, a loop's variable cannot wrap. */
    private static final int SAFE = 1 << 30;

    private final List<Footprint.Counter> counters;
    /** How many values each variable takes, or 0 if that is not known. */
    private final int[] counts;

    private int[] stack = {};
    private long[] parameters;
    private long least;
    private long most;

    public Bounds(Footprint footprint) {
        this.counters = footprint.counters();
        this.counts = new int[FIRST_COUNTER + counters.size()];
    }

    /** The parameters are the footprint's. */
    public void enter(long[] parameters, int width, int height) {
        this.parameters = parameters;
        Arrays.fill(counts, 0);
        counts[0] = width;
        counts[1] = height;
        for (int i = 0; i < counters.size(); i++) {
            Footprint.Affine limit = counters.get(i).limit();
            int count = evaluate(counters.get(i).span());
            boolean isSafe = limit == null || count <= SAFE && find(limit) && least >= -SAFE && most < SAFE;
            counts[FIRST_COUNTER + i] = isSafe ? count : 0;
        }
    }

    /** Sets {@link #least} and {@link #most}, or returns false if the index, which may be null, may be any number. */
    public boolean find(Footprint.Affine index) {
        if (index == null) {
            return false;
        }
        least = evaluate(index.base());
        most = least;
        for (int i = 0; i < index.strides().size(); i++) {
            Footprint.Stride stride = index.strides().get(i);
            long atLast = evaluate(stride.factor()) * (counts[stride.variable()] - 1L);
            least += Math.min(0, atLast);
            most += Math.max(0, atLast);
            // Outside the ints the kernel's value wraps.
            if (counts[stride.variable()] <= 0 || least < Integer.MIN_VALUE || most > Integer.MAX_VALUE) {
                return false;
            }
        }
        return true;
    }

    public long least() {
        return least;
    }

    public long most() {
        return most;
    }

    private int evaluate(List<Term> formula) {
        if (stack.length < formula.size()) {
            stack = new int[formula.size()];
        }
        return Formulas.evaluate(formula, parameters, null, stack);
    }
}
