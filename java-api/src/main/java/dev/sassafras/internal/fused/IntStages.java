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
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.keepIf(function.test(at.asInt())) : null;
        }
    }

    public record Reject(Stage upstream, IntPredicate function) implements Stage.Filtering {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.keepIf(!function.test(at.asInt())) : null;
        }
    }

    public record Peek(Stage upstream, IntConsumer function) implements Stage.Watching {
        @Override
        public Object pull(Cursor at) {
            if (at.has(upstream)) {
                function.accept(at.asInt());
            }
            return null;
        }
    }

    public record Map(Stage upstream, IntUnaryOperator function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsInt(at.asInt())) : null;
        }
    }

    public record MapToLong(Stage upstream, IntToLongFunction function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsLong(at.asInt())) : null;
        }
    }

    public record MapToDouble(Stage upstream, IntToDoubleFunction function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsDouble(at.asInt())) : null;
        }
    }

    public record MapToObj(Stage upstream, IntFunction<?> function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? function.apply(at.asInt()) : null;
        }
    }

    public record Boxed(Stage upstream) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? Integer.valueOf(at.asInt()) : null;
        }
    }

    public record AsLongStream(Stage upstream) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return upstream.pull(at);
        }
    }

    public record AsDoubleStream(Stage upstream) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give((double) at.asInt()) : null;
        }
    }

    public record FlatMap(Stage upstream, IntFunction<? extends IntStream> function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? Inner.toArray(function.apply(at.asInt())) : null;
        }
    }
}
