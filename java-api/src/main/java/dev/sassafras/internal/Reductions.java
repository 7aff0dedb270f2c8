package dev.sassafras.internal;

import dev.sassafras.Collect;
import dev.sassafras.Combiner;
import dev.sassafras.internal.jni.Operation;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/** Makes the launches of reductions and scans, and says what every device must agree on. */
public final class Reductions {
    /** Enough containers to keep a GPU busy, and few enough that merging them is cheap. Results depend on it. */
    private static final int CONTAINERS_SHIFT = 16;

    private Reductions() {}

    public static Launch reduce(Operation operation, int count, Object term, Object combiner) {
        return launch(operation, Launch.checked(count, "count"), term, combiner, null, null);
    }

    public static Launch reduce(Operation operation, List<?> list, Object term, Object combiner) {
        Object[] items = list.toArray(new Object[0]);
        return launch(operation, items.length, term, combiner, items, null);
    }

    public static Launch collect(int count, Object factory, Object accumulator, Object merger) {
        Objects.requireNonNull(factory, "factory");
        return launch(Operation.COLLECT_RANGE, Launch.checked(count, "count"), accumulator, merger, null, factory);
    }

    public static Launch collect(List<?> list, Object factory, Object accumulator, Object merger) {
        Objects.requireNonNull(factory, "factory");
        Object[] items = list.toArray(new Object[0]);
        return launch(Operation.COLLECT_ITEMS, items.length, accumulator, merger, items, factory);
    }

    public static Launch scan(Operation operation, Object values, int length, Object operator) {
        return new Launch(operation, length, 1, new Object[] {operator, new Object[] {values}});
    }

    /** The array whose one element takes the result; a number is boxed. */
    public static Object[] result(Launch launch) {
        return (Object[]) launch.arguments()[2];
    }

    /** The least shift that cuts the terms into at most 2 to the power of {@code partsShift} stretches. */
    public static int stretchShift(int size, int partsShift) {
        return Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(size - 1) - partsShift);
    }

    /** Each container of a {@code collect} takes 2 to this power of indices. */
    public static int containerShift(int size) {
        return stretchShift(size, CONTAINERS_SHIFT);
    }

    public static int stretches(int size, int shift) {
        return (size - 1 >> shift) + 1;
    }

    /** Combines so many leaves by the tree that every device uses. */
    public static Object tree(BinaryOperator<Object> combiner, IntFunction<Object> leaves, int first, int count) {
        if (count == 1) {
            return leaves.apply(first);
        }
        int half = Integer.highestOneBit(count - 1);
        return combiner.apply(tree(combiner, leaves, first, half), tree(combiner, leaves, first + half, count - half));
    }

    /** The launch's combiner or merger, with numbers boxed. */
    @SuppressWarnings("unchecked") // Device's signatures tie it to the terms.
    public static BinaryOperator<Object> combiner(Launch launch) {
        Object combiner = launch.arguments()[1];
        return switch (launch.operation()) {
            case REDUCE_RANGE_TO_INT, REDUCE_ITEMS_TO_INT ->
                (left, right) -> ((Combiner.OfInt) combiner).combine((int) left, (int) right);
            case REDUCE_RANGE_TO_LONG, REDUCE_ITEMS_TO_LONG ->
                (left, right) -> ((Combiner.OfLong) combiner).combine((long) left, (long) right);
            case REDUCE_RANGE_TO_FLOAT, REDUCE_ITEMS_TO_FLOAT ->
                (left, right) -> ((Combiner.OfFloat) combiner).combine((float) left, (float) right);
            case REDUCE_RANGE_TO_DOUBLE, REDUCE_ITEMS_TO_DOUBLE ->
                (left, right) -> ((Combiner.OfDouble) combiner).combine((double) left, (double) right);
            case COLLECT_RANGE, COLLECT_ITEMS ->
                (left, right) -> {
                    ((Collect.Merger<Object>) combiner).merge(left, right);
                    return left;
                };
            default -> ((Combiner<Object>) combiner)::combine;
        };
    }

    /** Whether it is a {@code reduce} of any type; a {@code collect} is not. */
    public static boolean isReduce(Operation operation) {
        return operation.compareTo(Operation.REDUCE_RANGE) >= 0
                && operation.compareTo(Operation.REDUCE_ITEMS_TO_DOUBLE) <= 0;
    }

    /** The same launch, with room for so many results. */
    public static Launch withResults(Launch launch, int count) {
        Object[] arguments = launch.arguments().clone();
        arguments[2] = new Object[count];
        return new Launch(launch.operation(), launch.width(), 1, arguments);
    }

    private static Launch launch(
            Operation operation, int size, Object term, Object combiner, Object[] items, Object factory) {
        Objects.requireNonNull(combiner, "combiner");
        return new Launch(operation, size, 1, new Object[] {term, combiner, new Object[1], items, factory});
    }
}
