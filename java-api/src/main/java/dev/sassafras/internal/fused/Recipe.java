package dev.sassafras.internal.fused;

import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/** How elements are gathered in containers. Each method returns the container, which may be another than it was given. */
public interface Recipe {
    Object create();

    /** A number is in the cursor. */
    Object add(Object container, Object element, Cursor at);

    Object merge(Object left, Object right);

    /** One whose merger adds its second container to its first. */
    interface InPlace extends Recipe {
        Supplier<Object> supplier();

        BiConsumer<Object, Object> merger();

        @Override
        default Object create() {
            return supplier().get();
        }

        @Override
        default Object merge(Object left, Object right) {
            merger().accept(left, right);
            return left;
        }
    }

    record OfCollector(
            Supplier<Object> supplier, BiConsumer<Object, Object> accumulator, BinaryOperator<Object> combiner)
            implements Recipe {
        @Override
        public Object create() {
            return supplier.get();
        }

        @Override
        public Object add(Object container, Object element, Cursor at) {
            accumulator.accept(container, element);
            return container;
        }

        @Override
        public Object merge(Object left, Object right) {
            return combiner.apply(left, right);
        }
    }

    record OfObjects(
            Supplier<Object> supplier, BiConsumer<Object, Object> accumulator, BiConsumer<Object, Object> merger)
            implements InPlace {
        @Override
        public Object add(Object container, Object element, Cursor at) {
            accumulator.accept(container, element);
            return container;
        }
    }

    record OfInts(Supplier<Object> supplier, ObjIntConsumer<Object> accumulator, BiConsumer<Object, Object> merger)
            implements InPlace {
        @Override
        public Object add(Object container, Object element, Cursor at) {
            accumulator.accept(container, at.asInt());
            return container;
        }
    }

    record OfLongs(Supplier<Object> supplier, ObjLongConsumer<Object> accumulator, BiConsumer<Object, Object> merger)
            implements InPlace {
        @Override
        public Object add(Object container, Object element, Cursor at) {
            accumulator.accept(container, at.asLong());
            return container;
        }
    }

    record OfDoubles(
            Supplier<Object> supplier, ObjDoubleConsumer<Object> accumulator, BiConsumer<Object, Object> merger)
            implements InPlace {
        @Override
        public Object add(Object container, Object element, Cursor at) {
            accumulator.accept(container, at.asDouble());
            return container;
        }
    }

    /** The {@code reduce} that takes two functions. */
    record Folding(Object identity, BiFunction<Object, Object, Object> accumulator, BinaryOperator<Object> combiner)
            implements Recipe {
        @Override
        public Object create() {
            return identity;
        }

        @Override
        public Object add(Object container, Object element, Cursor at) {
            return accumulator.apply(container, element);
        }

        @Override
        public Object merge(Object left, Object right) {
            return combiner.apply(left, right);
        }
    }

    /** The value that {@code Map.merge} leaves for one key, or null for none. */
    record Merging(Function<Object, Object> value, BinaryOperator<Object> merger) implements Recipe {
        @Override
        public Object create() {
            return null;
        }

        @Override
        public Object add(Object container, Object element, Cursor at) {
            return merge(container, Objects.requireNonNull(value.apply(element)));
        }

        @Override
        public Object merge(Object left, Object right) {
            return left == null ? right : right == null ? left : merger.apply(left, right);
        }
    }
}
