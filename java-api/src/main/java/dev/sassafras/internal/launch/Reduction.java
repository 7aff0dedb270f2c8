package dev.sassafras.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.sassafras.Collect;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Role;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * A launch that combines its indices by a tree that every device uses. Its items are null for a range, and its range is null unless that has a {@code long} count. Its results are
 * the totals of that tree's nodes, with numbers boxed: only the root's, unless the launch is split.
 */
@SuppressWarnings("unchecked") // Device's signatures tie the functions to each other and to the items.
public sealed interface Reduction extends Launch {
    ValueType type();

    Object combine(Object left, Object right);

    /** The total of a stretch of indices, in plain Java. Each index passes through the hook just before its work. */
    Object total(int first, int count, IntUnaryOperator hook);

    /** The shift of the stretches, for a device that would take this one. */
    int shift(int preferred);

    /** The same launch, with room for the totals of so many nodes. */
    Reduction withNodes(int count);

    /** Combines so many leaves. */
    default Object tree(IntFunction<Object> leaves, int first, int count) {
        if (count == 1) {
            return leaves.apply(first);
        }
        int half = Integer.highestOneBit(count - 1);
        return combine(tree(leaves, first, half), tree(leaves, first + half, count - half));
    }

    /** The least shift that cuts the terms into at most 2 to the power of {@code partsShift} stretches. */
    static int stretchShift(int size, int partsShift) {
        return Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(size - 1) - partsShift);
    }

    static int stretches(int size, int shift) {
        return (size - 1 >> shift) + 1;
    }

    /** A {@code reduce}. The kernel and the combiner are those of the API for its type. */
    record OfTerms(
            ValueType type, Object kernel, Object combiner, int size, Items items, LongRange range, Object[] results)
            implements Reduction {
        public OfTerms {
            requireNonNull(combiner, "combiner");
            requireNonNull(kernel, "kernel");
        }

        public OfTerms(ValueType type, Object term, Object combiner, int count) {
            this(type, term, combiner, Launch.checked(count, "count"), null, null, new Object[1]);
        }

        public OfTerms(ValueType type, Object term, Object combiner, LongRange range) {
            this(type, term, combiner, range.runs(), null, range, new Object[1]);
        }

        public OfTerms(ValueType type, Object term, Object combiner, Items items) {
            this(type, term, combiner, items.size(), items, null, new Object[1]);
        }

        @Override
        public OfTerms withNodes(int count) {
            return new OfTerms(type, kernel, combiner, size, items, range, new Object[count]);
        }

        @Override
        public Operation operation() {
            return range != null ? type.reduceLongRange : items == null ? type.reduceRange : type.reduceItems;
        }

        @Override
        public Object argument(Role role) {
            if (role == Role.COUNT && range != null) {
                return range.toArgument();
            }
            return role == Role.COMBINER ? combiner : Reduction.super.argument(role);
        }

        @Override
        public Object combine(Object left, Object right) {
            return type.combine(combiner, left, right);
        }

        @Override
        public Object total(int first, int count, IntUnaryOperator hook) {
            if (range != null) {
                return tree(run -> totalOfRun(hook.applyAsInt(run)), first, count);
            } else if (items == null) {
                return tree(index -> type.termOfIndex(kernel, hook.applyAsInt(index)), first, count);
            }
            Object[] all = items.array();
            return tree(index -> type.termOfItem(kernel, all[hook.applyAsInt(index)]), first, count);
        }

        @Override
        public int shift(int preferred) {
            return preferred;
        }

        private Object totalOfRun(int run) {
            Object total = type.termOfLongIndex(kernel, range.first(run));
            for (long index = range.first(run) + 1, end = range.end(run); index < end; index++) {
                total = combine(total, type.termOfLongIndex(kernel, index));
            }
            return total;
        }
    }

    /** A {@code collect}. The kernel is its accumulator, and each stretch fills a container. */
    record OfContainers(
            Collect.Factory<?> factory,
            Object kernel,
            Collect.Merger<?> merger,
            int size,
            Items items,
            LongRange range,
            Object[] results)
            implements Reduction {
        /** Enough containers to keep a GPU busy, and few enough that merging them is cheap. Results depend on it. */
        private static final int CONTAINERS_SHIFT = 16;

        public OfContainers(
                Collect.Factory<?> factory, Object kernel, Collect.Merger<?> merger, int size, Items items) {
            this(factory, kernel, merger, size, items, null);
        }

        public OfContainers(Collect.Factory<?> factory, Object kernel, Collect.Merger<?> merger, LongRange range) {
            this(factory, kernel, merger, range.runs(), null, range);
        }

        private OfContainers(
                Collect.Factory<?> factory,
                Object kernel,
                Collect.Merger<?> merger,
                int size,
                Items items,
                LongRange range) {
            this(
                    requireNonNull(factory, "factory"),
                    requireNonNull(kernel, "kernel"),
                    requireNonNull(merger, "combiner"),
                    Launch.checked(size, "count"),
                    items,
                    range,
                    new Object[1]);
        }

        @Override
        public OfContainers withNodes(int count) {
            return new OfContainers(factory, kernel, merger, size, items, range, new Object[count]);
        }

        @Override
        public Operation operation() {
            return range != null
                    ? Operation.COLLECT_LONG_RANGE
                    : items == null ? Operation.COLLECT_RANGE : Operation.COLLECT_ITEMS;
        }

        @Override
        public ValueType type() {
            return ValueType.OBJECT;
        }

        @Override
        public Object argument(Role role) {
            if (role == Role.COUNT && range != null) {
                return range.toArgument();
            }
            return role == Role.COMBINER ? merger : role == Role.FACTORY ? factory : Reduction.super.argument(role);
        }

        @Override
        public Object combine(Object left, Object right) {
            ((Collect.Merger<Object>) merger).merge(left, right);
            return left;
        }

        @Override
        public Object total(int first, int count, IntUnaryOperator hook) {
            Object[] all = items == null ? null : items.array();
            Object container = factory.create();
            for (int k = 0; k < count; k++) {
                int index = hook.applyAsInt(first + k);
                if (range != null) {
                    range.forEach(index, each -> ((Collect.LongIndexAccumulator<Object>) kernel).add(container, each));
                } else if (all == null) {
                    ((Collect.IndexAccumulator<Object>) kernel).add(container, index);
                } else {
                    ((Collect.ItemAccumulator<Object, Object>) kernel).add(container, all[index]);
                }
            }
            return container;
        }

        @Override
        public int shift(int preferred) {
            return stretchShift(size, CONTAINERS_SHIFT);
        }
    }
}
