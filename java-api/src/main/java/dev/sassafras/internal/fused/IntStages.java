package dev.sassafras.internal.fused;

import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The stages for {@code IntStream}, most of them named after its methods. */
public final class IntStages {
    private IntStages() {}

    public record Filter(Stage upstream, IntPredicate function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            return at.keepIf(function.test(at.asInt()));
        }
    }

    public record Reject(Stage upstream, IntPredicate function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            return at.keepIf(!function.test(at.asInt()));
        }
    }

    public record Peek(Stage upstream, IntConsumer function) implements Stage.Watching {
        @Override
        public Object step(Object element, Cursor at) {
            function.accept(at.asInt());
            return null;
        }
    }

    public record Map(Stage upstream, IntUnaryOperator function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsInt(at.asInt()));
        }
    }

    public record MapToLong(Stage upstream, IntToLongFunction function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsLong(at.asInt()));
        }
    }

    public record MapToDouble(Stage upstream, IntToDoubleFunction function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsDouble(at.asInt()));
        }
    }

    public record MapToObj(Stage upstream, IntFunction<?> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return function.apply(at.asInt());
        }
    }

    public record Boxed(Stage upstream) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Integer.valueOf(at.asInt());
        }
    }

    public record AsLongStream(Stage upstream) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return null;
        }
    }

    public record AsDoubleStream(Stage upstream) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give((double) at.asInt());
        }
    }

    public record FlatMap(Stage upstream, IntFunction<? extends IntStream> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(at.asInt()));
        }
    }
}
