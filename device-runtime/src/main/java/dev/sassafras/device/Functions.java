package dev.sassafras.device;

import dev.sassafras.Collect;
import dev.sassafras.Combiner;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;
import dev.sassafras.PrefixOperator;

/**
 * Calls the user's functions in a reduction or a scan. A number of any type travels as its bits in a long. The {@code
 * kind} is one constant in a whole kernel, so the flow analysis keeps just one branch of each test.
 */
@Unchecked
@SuppressWarnings("unchecked")
final class Functions {
    static final int INT = 0;
    static final int FLOAT = 1;
    static final int LONG = 2;
    static final int DOUBLE = 3;
    static final int OBJECT = 4;
    static final int TYPE_MASK = 7;

    static final int OVER_ITEMS = 8;
    static final int COLLECTING = 16;
    static final int SCANNING = 32;

    /** Each index stands for a run of a {@link LongRange}. */
    static final int OVER_LONGS = 64;

    private Functions() {}

    static long term(int kind, int index) {
        ThreadState.index(index);
        if ((kind & OVER_LONGS) != 0) {
            return LongRange.total(kind & TYPE_MASK, index);
        }
        Object term = Raw.kernel();
        return switch (kind) {
            case INT -> ((IndexTerm.OfInt) term).apply(index);
            case FLOAT -> bits(((IndexTerm.OfFloat) term).apply(index));
            case LONG -> ((IndexTerm.OfLong) term).apply(index);
            case DOUBLE -> bits(((IndexTerm.OfDouble) term).apply(index));
            case INT | OVER_ITEMS -> ((ItemTerm.OfInt<Object>) term).apply(item(index));
            case FLOAT | OVER_ITEMS -> bits(((ItemTerm.OfFloat<Object>) term).apply(item(index)));
            case LONG | OVER_ITEMS -> ((ItemTerm.OfLong<Object>) term).apply(item(index));
            default -> bits(((ItemTerm.OfDouble<Object>) term).apply(item(index)));
        };
    }

    static long combine(int kind, long left, long right) {
        if ((kind & SCANNING) != 0) {
            Object operator = Raw.kernel();
            return switch (kind & TYPE_MASK) {
                case INT -> ((PrefixOperator.OfInt) operator).combine((int) left, (int) right);
                case FLOAT -> bits(((PrefixOperator.OfFloat) operator).combine(asFloat(left), asFloat(right)));
                case LONG -> ((PrefixOperator.OfLong) operator).combine(left, right);
                default -> bits(((PrefixOperator.OfDouble) operator).combine(asDouble(left), asDouble(right)));
            };
        }
        Object combiner = Raw.combiner();
        return switch (kind & TYPE_MASK) {
            case INT -> ((Combiner.OfInt) combiner).combine((int) left, (int) right);
            case FLOAT -> bits(((Combiner.OfFloat) combiner).combine(asFloat(left), asFloat(right)));
            case LONG -> ((Combiner.OfLong) combiner).combine(left, right);
            default -> bits(((Combiner.OfDouble) combiner).combine(asDouble(left), asDouble(right)));
        };
    }

    static Object objectTerm(int kind, int index) {
        ThreadState.index(index);
        if ((kind & OVER_LONGS) != 0) {
            return LongRange.objectTotal(index);
        }
        return (kind & OVER_ITEMS) == 0
                ? ((IndexTerm<?>) Raw.kernel()).apply(index)
                : ((ItemTerm<Object, ?>) Raw.kernel()).apply(item(index));
    }

    static Object combineObjects(int kind, Object left, Object right) {
        if ((kind & COLLECTING) == 0) {
            return ((Combiner<Object>) Raw.combiner()).combine(left, right);
        }
        ((Collect.Merger<Object>) Raw.combiner()).merge(left, right);
        return left;
    }

    /** A new container with a stretch of indices in it. */
    static Object collect(int kind, int first, int count) {
        Object container = ((Collect.Factory<?>) Raw.factory()).create();
        for (int index = first, end = first + count; index < end; index++) {
            ThreadState.index(index);
            if ((kind & OVER_LONGS) != 0) {
                LongRange.collect(container, index);
            } else if ((kind & OVER_ITEMS) == 0) {
                ((Collect.IndexAccumulator<Object>) Raw.kernel()).add(container, index);
            } else {
                ((Collect.ItemAccumulator<Object, Object>) Raw.kernel()).add(container, item(index));
            }
        }
        return container;
    }

    static long bits(float value) {
        return Float.floatToRawIntBits(value);
    }

    static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    static float asFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    static double asDouble(long bits) {
        return Double.longBitsToDouble(bits);
    }

    private static Object item(int index) {
        return ((Object[]) Raw.items())[index];
    }
}
