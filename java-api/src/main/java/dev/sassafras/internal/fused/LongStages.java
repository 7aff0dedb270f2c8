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
        public Object step(Object element, Cursor at) {
            return at.keepIf(function.test(at.asLong()));
        }
    }

    public record Reject(Stage upstream, LongPredicate function) implements Stage.Filtering {
        @Override
        public Object step(Object element, Cursor at) {
            return at.keepIf(!function.test(at.asLong()));
        }
    }

    public record Peek(Stage upstream, LongConsumer function) implements Stage.Watching {
        @Override
        public Object step(Object element, Cursor at) {
            function.accept(at.asLong());
            return null;
        }
    }

    public record Map(Stage upstream, LongUnaryOperator function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsLong(at.asLong()));
        }
    }

    public record MapToInt(Stage upstream, LongToIntFunction function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsInt(at.asLong()));
        }
    }

    public record MapToDouble(Stage upstream, LongToDoubleFunction function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(function.applyAsDouble(at.asLong()));
        }
    }

    public record MapToObj(Stage upstream, LongFunction<?> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return function.apply(at.asLong());
        }
    }

    public record Boxed(Stage upstream) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Long.valueOf(at.asLong());
        }
    }

    public record AsDoubleStream(Stage upstream) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give((double) at.asLong());
        }
    }

    public record FlatMap(Stage upstream, LongFunction<? extends LongStream> function) implements Stage {
        @Override
        public Object step(Object element, Cursor at) {
            return Inner.toArray(function.apply(at.asLong()));
        }
    }
}
