package dev.sassafras.internal.launch;

import dev.sassafras.internal.host.TestSwitches;
import java.util.function.LongConsumer;

/**
 * The indices of a launch over a {@code long} count. Each of the launch's own indices stands for a <i>run</i> of them, which
 * it takes in order. So all that follows from indices, such as which failure wins, holds for these too.
 *
 * @param shift the logarithm of a run's length
 */
public record LongRange(long count, int shift) {
    /** The logarithm of the most runs, unless each is one index. Results depend on it. */
    private static final int RUNS_SHIFT = 30;

    public static LongRange of(long count) {
        if (count < 0) {
            throw new IllegalArgumentException("The count must not be negative, but is " + count);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(count - 1);
        return new LongRange(count, count <= Integer.MAX_VALUE ? TestSwitches.leastRunShift() : bits - RUNS_SHIFT);
    }

    public int runs() {
        return (int) ((count - 1 >> shift) + 1);
    }

    long first(int run) {
        return (long) run << shift;
    }

    long end(int run) {
        return first(run) + Math.min(1L << shift, count - first(run));
    }

    void forEach(int run, LongConsumer body) {
        for (long index = first(run), end = end(run); index < end; index++) {
            body.accept(index);
        }
    }

    /** As a kernel takes it. */
    long[] toArgument() {
        return new long[] {count, shift};
    }
}
