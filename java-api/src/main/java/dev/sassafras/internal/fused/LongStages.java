package dev.sassafras.internal.fused;

import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The stages for {@code LongStream}, most of them named after its methods. */
public final class LongStages {
    private LongStages() {}

    public record Filter(Stage upstream, LongPredicate function) implements Stage.Filtering {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.keepIf(function.test(at.asLong())) : null;
        }
    }

    public record Reject(Stage upstream, LongPredicate function) implements Stage.Filtering {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.keepIf(!function.test(at.asLong())) : null;
        }
    }

    public record Peek(Stage upstream, LongConsumer function) implements Stage.Watching {
        @Override
        public Object pull(Cursor at) {
            if (at.has(upstream)) {
                function.accept(at.asLong());
            }
            return null;
        }
    }

    public record Map(Stage upstream, LongUnaryOperator function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsLong(at.asLong())) : null;
        }
    }

    public record MapToInt(Stage upstream, LongToIntFunction function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsInt(at.asLong())) : null;
        }
    }

    public record MapToDouble(Stage upstream, LongToDoubleFunction function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give(function.applyAsDouble(at.asLong())) : null;
        }
    }

    public record MapToObj(Stage upstream, LongFunction<?> function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? function.apply(at.asLong()) : null;
        }
    }

    public record Boxed(Stage upstream) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? Long.valueOf(at.asLong()) : null;
        }
    }

    public record AsDoubleStream(Stage upstream) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? at.give((double) at.asLong()) : null;
        }
    }

    public record FlatMap(Stage upstream, LongFunction<? extends LongStream> function) implements Stage {
        @Override
        public Object pull(Cursor at) {
            return at.has(upstream) ? Inner.toArray(function.apply(at.asLong())) : null;
        }
    }
}
