package dev.sassafras.internal.fused;

import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** The stages for {@code DoubleStream}, most of them named after its methods. */
public final class DoubleStages {
    private DoubleStages() {}

    public record Filter(Stage upstream, DoublePredicate function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            return at.keepIf(function.test(at.asDouble()));
        }
    }

    public record Reject(Stage upstream, DoublePredicate function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            return at.keepIf(!function.test(at.asDouble()));
        }
    }

    public record Peek(Stage upstream, DoubleConsumer function) implements Stage.Watching {
        @Override
        public Object step(Object element, Cursor at) {
            function.accept(at.asDouble());
            return null;
        }
    }

    public record Map(Stage upstream, DoubleUnaryOperator function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsDouble(at.asDouble()));
        }
    }

    public record MapToInt(Stage upstream, DoubleToIntFunction function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsInt(at.asDouble()));
        }
    }

    public record MapToLong(Stage upstream, DoubleToLongFunction function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsLong(at.asDouble()));
        }
    }

    public record MapToObj(Stage upstream, DoubleFunction<?> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return function.apply(at.asDouble());
        }
    }

    public record Boxed(Stage upstream) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Double.valueOf(at.asDouble());
        }
    }

    public record FlatMap(Stage upstream, DoubleFunction<? extends DoubleStream> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(at.asDouble()));
        }
    }
}
