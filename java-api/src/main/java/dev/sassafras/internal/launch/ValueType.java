package dev.sassafras.internal.launch;

import dev.sassafras.Combiner;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemTerm;
import dev.sassafras.LongIndexTerm;
import dev.sassafras.internal.jni.Operation;

/** What a reduction or a scan combines. It calls the user's functions of that type, and boxes numbers. */
@SuppressWarnings("unchecked") // Device's signatures tie the functions to each other and to the items.
public enum ValueType {
    INT(
            Operation.REDUCE_RANGE_TO_INT,
            Operation.REDUCE_LONG_RANGE_TO_INT,
            Operation.REDUCE_ITEMS_TO_INT,
            Operation.SCAN_INTS),
    LONG(
            Operation.REDUCE_RANGE_TO_LONG,
            Operation.REDUCE_LONG_RANGE_TO_LONG,
            Operation.REDUCE_ITEMS_TO_LONG,
            Operation.SCAN_LONGS),
    FLOAT(
            Operation.REDUCE_RANGE_TO_FLOAT,
            Operation.REDUCE_LONG_RANGE_TO_FLOAT,
            Operation.REDUCE_ITEMS_TO_FLOAT,
            Operation.SCAN_FLOATS),
    DOUBLE(
            Operation.REDUCE_RANGE_TO_DOUBLE,
            Operation.REDUCE_LONG_RANGE_TO_DOUBLE,
            Operation.REDUCE_ITEMS_TO_DOUBLE,
            Operation.SCAN_DOUBLES),
    OBJECT(Operation.REDUCE_RANGE, Operation.REDUCE_LONG_RANGE, Operation.REDUCE_ITEMS, null);

    final Operation reduceRange;
    final Operation reduceLongRange;
    final Operation reduceItems;
    final Operation scan;

    ValueType(Operation reduceRange, Operation reduceLongRange, Operation reduceItems, Operation scan) {
        this.reduceRange = reduceRange;
        this.reduceLongRange = reduceLongRange;
        this.reduceItems = reduceItems;
        this.scan = scan;
    }

    public boolean isNumber() {
        return this != OBJECT;
    }

    /** The number with these bits. */
    public Object box(long bits) {
        return switch (this) {
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
            case OBJECT -> throw new AssertionError(this);
        };
    }

    Object termOfIndex(Object term, int index) {
        return switch (this) {
            case INT -> ((IndexTerm.OfInt) term).apply(index);
            case LONG -> ((IndexTerm.OfLong) term).apply(index);
            case FLOAT -> ((IndexTerm.OfFloat) term).apply(index);
            case DOUBLE -> ((IndexTerm.OfDouble) term).apply(index);
            case OBJECT -> ((IndexTerm<?>) term).apply(index);
        };
    }

    Object termOfLongIndex(Object term, long index) {
        return switch (this) {
            case INT -> ((LongIndexTerm.OfInt) term).apply(index);
            case LONG -> ((LongIndexTerm.OfLong) term).apply(index);
            case FLOAT -> ((LongIndexTerm.OfFloat) term).apply(index);
            case DOUBLE -> ((LongIndexTerm.OfDouble) term).apply(index);
            case OBJECT -> ((LongIndexTerm<?>) term).apply(index);
        };
    }

    Object termOfItem(Object term, Object item) {
        return switch (this) {
            case INT -> ((ItemTerm.OfInt<Object>) term).apply(item);
            case LONG -> ((ItemTerm.OfLong<Object>) term).apply(item);
            case FLOAT -> ((ItemTerm.OfFloat<Object>) term).apply(item);
            case DOUBLE -> ((ItemTerm.OfDouble<Object>) term).apply(item);
            case OBJECT -> ((ItemTerm<Object, ?>) term).apply(item);
        };
    }

    Object combine(Object combiner, Object left, Object right) {
        return switch (this) {
            case INT -> ((Combiner.OfInt) combiner).combine((int) left, (int) right);
            case LONG -> ((Combiner.OfLong) combiner).combine((long) left, (long) right);
            case FLOAT -> ((Combiner.OfFloat) combiner).combine((float) left, (float) right);
            case DOUBLE -> ((Combiner.OfDouble) combiner).combine((double) left, (double) right);
            case OBJECT -> ((Combiner<Object>) combiner).combine(left, right);
        };
    }
}
