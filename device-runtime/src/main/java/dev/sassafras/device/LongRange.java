package dev.sassafras.device;

import dev.sassafras.Collect;
import dev.sassafras.LongIndexTerm;

/** The indices of a launch over a {@code long} count, in runs of which each has an {@code int} index. The host has its like. */
@Unchecked
@SuppressWarnings("unchecked")
final class LongRange {
    private LongRange() {}

    static long first(int run) {
        return (long) run << shift();
    }

    static long end(int run) {
        return first(run) + Math.min(1L << shift(), count() - first(run));
    }

    /** It calls the term in one place, since that may be inlined many times over. */
    static long total(int type, int run) {
        long total = 0;
        for (long first = first(run), end = end(run), index = first; index < end; index++) {
            long term = term(type, index);
            total = index == first ? term : Functions.combine(type, total, term);
        }
        return total;
    }

    static Object objectTotal(int run) {
        LongIndexTerm<?> term = (LongIndexTerm<?>) Raw.kernel();
        Object total = term.apply(first(run));
        for (long index = first(run) + 1, end = end(run); index < end; index++) {
            total = Functions.combineObjects(Functions.OBJECT, total, term.apply(index));
        }
        return total;
    }

    static void collect(Object container, int run) {
        for (long index = first(run), end = end(run); index < end; index++) {
            ((Collect.LongIndexAccumulator<Object>) Raw.kernel()).add(container, index);
        }
    }

    private static long term(int type, long index) {
        Object term = Raw.kernel();
        return switch (type) {
            case Functions.INT -> ((LongIndexTerm.OfInt) term).apply(index);
            case Functions.FLOAT -> Functions.bits(((LongIndexTerm.OfFloat) term).apply(index));
            case Functions.LONG -> ((LongIndexTerm.OfLong) term).apply(index);
            default -> Functions.bits(((LongIndexTerm.OfDouble) term).apply(index));
        };
    }

    private static long count() {
        return ((long[]) Raw.count())[0];
    }

    private static int shift() {
        return (int) ((long[]) Raw.count())[1];
    }
}
