package dev.sassafras.internal.fused;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The stages for {@code Stream}, most of them named after its methods. */
public final class ObjectStages {
    private ObjectStages() {}

    public record Filter(Stage upstream, Predicate<Object> function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            at.isPresent = function.test(element);
            return element;
        }
    }

    public record Reject(Stage upstream, Predicate<Object> function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            at.isPresent = !function.test(element);
            return element;
        }
    }

    public record Peek(Stage upstream, Consumer<Object> function) implements Stage.Watching {
        @Override
        public Object step(Object element, Cursor at) {
            function.accept(element);
            return element;
        }
    }

    public record Map(Stage upstream, Function<Object, ?> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return function.apply(element);
        }
    }

    public record MapToInt(Stage upstream, ToIntFunction<Object> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsInt(element));
        }
    }

    public record MapToLong(Stage upstream, ToLongFunction<Object> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsLong(element));
        }
    }

    public record MapToDouble(Stage upstream, ToDoubleFunction<Object> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsDouble(element));
        }
    }

    public record FlatMap(Stage upstream, Function<Object, ? extends Stream<?>> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(element));
        }
    }

    public record FlatMapToInt(Stage upstream, Function<Object, ? extends IntStream> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(element));
        }
    }

    public record FlatMapToLong(Stage upstream, Function<Object, ? extends LongStream> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(element));
        }
    }

    public record FlatMapToDouble(Stage upstream, Function<Object, ? extends DoubleStream> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(element));
        }
    }

    public record ToEntry(Stage upstream, Function<Object, ?> key, Function<Object, ?> value) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return new Entry(key.apply(element), value.apply(element));
        }
    }

    public record Entry(Object key, Object value) {}

    /**
     * Gives a boxed key as a {@code long} of the same order. It sets one
     * of four {@code int}s for the key's class: the first for any that it does not know.
     */
    public record Unbox(Stage upstream, Column seen) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            if (element instanceof Integer box) {
                return give(at, 1, box.intValue());
            } else if (element instanceof Long box) {
                return give(at, 2, box.longValue());
            }
            return element instanceof Double box ? give(at, 3, Encoding.ordered(box.doubleValue())) : give(at, 0, 0);
        }

        private Object give(Cursor at, int kind, long bits) {
            if (seen.getInt(kind) == 0) {
                seen.setInt(kind, 1);
            }
            return at.give(bits);
        }
    }
}
