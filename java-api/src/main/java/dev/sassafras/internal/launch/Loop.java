package dev.sassafras.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.LongIndexKernel;
import dev.sassafras.PointKernel;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Role;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/** A launch that is one call for each index, in any order. */
@SuppressWarnings("unchecked") // Device's signatures tie each kernel to the type of its items.
public sealed interface Loop extends Launch {
    /** Does the work of an index in plain Java. */
    IntConsumer body();

    record EachIndex(IndexKernel kernel, int size) implements Loop {
        public EachIndex {
            Launch.checked(size, "count");
            requireNonNull(kernel, "kernel");
        }

        @Override
        public Operation operation() {
            return Operation.FOR_EACH_INDEX;
        }

        @Override
        public IntConsumer body() {
            return kernel::run;
        }
    }

    record EachLongIndex(LongIndexKernel kernel, LongRange range) implements Loop {
        public EachLongIndex {
            requireNonNull(kernel, "kernel");
        }

        @Override
        public Operation operation() {
            return Operation.FOR_EACH_LONG_INDEX;
        }

        @Override
        public int size() {
            return range.runs();
        }

        @Override
        public Object argument(Role role) {
            return role == Role.COUNT ? range.toArgument() : Loop.super.argument(role);
        }

        @Override
        public IntConsumer body() {
            LongConsumer each = kernel::run;
            return run -> range.forEach(run, each);
        }
    }

    record EachPoint(PointKernel kernel, int width, int height) implements Loop {
        public EachPoint {
            long points = (long) Launch.checked(width, "width") * Launch.checked(height, "height");
            if (points > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "A launch has at most 2147483647 indices, but " + width + " by " + height + " is " + points);
            }
            requireNonNull(kernel, "kernel");
        }

        @Override
        public Operation operation() {
            return Operation.FOR_EACH_POINT;
        }

        @Override
        public int size() {
            return width * height;
        }

        @Override
        public boolean isPlane() {
            return true;
        }

        @Override
        public IntConsumer body() {
            return i -> kernel.run(i % width, i / width);
        }
    }

    record EachItem(ItemKernel<?> kernel, Items items) implements Loop {
        public EachItem {
            requireNonNull(kernel, "kernel");
        }

        @Override
        public Operation operation() {
            return Operation.FOR_EACH_ITEM;
        }

        @Override
        public IntConsumer body() {
            Object[] all = items.array();
            return i -> ((ItemKernel<Object>) kernel).run(all[i]);
        }
    }

    /** A {@code map}. The kernel is an {@code ItemFunction} or, with null for the items, an {@code IndexFunction}. */
    record Mapping(Object kernel, Items items, Results mapped) implements Loop {
        public Mapping(IndexFunction<?> kernel, int count) {
            this(requireNonNull(kernel, "kernel"), null, new Results(Launch.checked(count, "count")));
        }

        public Mapping(ItemFunction<?, ?> kernel, Items items) {
            this(requireNonNull(kernel, "kernel"), items, new Results(items.size()));
        }

        @Override
        public Operation operation() {
            return items == null ? Operation.MAP_RANGE : Operation.MAP_ITEMS;
        }

        @Override
        public int size() {
            return mapped.size();
        }

        @Override
        public Object[] results() {
            return mapped.array();
        }

        @Override
        public IntConsumer body() {
            List<Object> results = mapped.places();
            if (items == null) {
                return i -> results.set(i, ((IndexFunction<?>) kernel).apply(i));
            }
            Object[] all = items.array();
            return i -> results.set(i, ((ItemFunction<Object, ?>) kernel).apply(all[i]));
        }
    }

    /** Each job is a kernel object of its own. */
    record Jobs(Items items) implements Loop {
        public Jobs {
            if (items.classes().contains(null)) {
                throw new NullPointerException(
                        "Job " + Arrays.asList(items.array()).indexOf(null) + " is null");
            }
        }

        @Override
        public Operation operation() {
            return Operation.RUN;
        }

        @Override
        public Kernel kernel() {
            return (Kernel) items.list().get(0);
        }

        @Override
        public Object argument(Role role) {
            return role == Role.JOBS ? items.array() : null;
        }

        @Override
        public IntConsumer body() {
            Kernel[] jobs = (Kernel[]) items.array();
            return i -> jobs[i].gpuMethod();
        }
    }
}
