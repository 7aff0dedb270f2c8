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
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.keepIf(function.test(at.asDouble())) : null;
        }
    }

    public record Reject(Stage upstream, DoublePredicate function) implements Stage.Filtering {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.keepIf(!function.test(at.asDouble())) : null;
        }
    }

    public record Peek(Stage upstream, DoubleConsumer function) implements Stage.Watching {
        @Override
        public Object pull(Cursor at) {
            if (at.has(upstream)) {
                function.accept(at.asDouble());
            }
            return null;
        }
    }

    public record Map(Stage upstream, DoubleUnaryOperator function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsDouble(at.asDouble())) : null;
        }
    }

    public record MapToInt(Stage upstream, DoubleToIntFunction function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsInt(at.asDouble())) : null;
        }
    }

    public record MapToLong(Stage upstream, DoubleToLongFunction function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsLong(at.asDouble())) : null;
        }
    }

    public record MapToObj(Stage upstream, DoubleFunction<?> function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? function.apply(at.asDouble()) : null;
        }
    }

    public record Boxed(Stage upstream) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? Double.valueOf(at.asDouble()) : null;
        }
    }

    public record FlatMap(Stage upstream, DoubleFunction<? extends DoubleStream> function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? Inner.toArray(function.apply(at.asDouble())) : null;
        }
    }
}
