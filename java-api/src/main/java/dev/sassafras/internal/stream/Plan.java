package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;

/**
 * A pipeline so far.
 *
 * @param size null unless the JDK would know the count without running a stage
 * @param isSorted whether the JDK would know that the elements are in their natural order, and so not sort them
 * @param closers shared by all steps of one pipeline
 */
record Plan(Target target, Segment segment, LongSupplier size, boolean isSorted, List<Runnable> closers) {
    static Plan first(Target target, Segment segment, LongSupplier size, boolean isSorted) {
        return new Plan(target, segment, size, isSorted, new ArrayList<>());
    }

    Plan then(Kind kind, UnaryOperator<Stage> maker) {
        Segment next = segment.then(kind, maker);
        boolean filters = next.last() instanceof Stage.Filtering;
        boolean keepsOrder = filters || next.last() instanceof Stage.Watching;
        return new Plan(target, next, filters ? null : size, isSorted && keepsOrder, closers);
    }

    /** For a stage that gives each number as another type. */
    Plan converted(Kind kind, UnaryOperator<Stage> maker) {
        return then(kind, maker).sortedIf(isSorted);
    }

    Plan sortedIf(boolean isNowSorted) {
        return new Plan(target, segment, size, isNowSorted, closers);
    }

    /** Into the natural order. */
    Plan sorted(BiFunction<Elements, Integer, Batch> sort) {
        Source source = isSorted ? this::evaluate : (on, wanted) -> sort.apply(open(on), wanted);
        return after(segment.kind(), size, source).sortedIf(true);
    }

    /** For an operation that needs several elements at once. */
    Plan after(Kind kind, LongSupplier newSize, Source source) {
        return new Plan(target, Segment.after(source, kind), newSize, isSorted, closers);
    }

    Batch evaluate(Launcher on, int wanted) {
        return segment.open(on, wanted).evaluate(wanted);
    }

    Elements open(Launcher on) {
        return segment.open(on, Source.ALL);
    }

    Plan limit(long most) {
        int limit = clamped(most);
        return after(
                segment.kind(),
                size == null ? null : () -> Math.min(size.getAsLong(), most),
                (on, wanted) -> evaluate(on, Math.min(wanted, limit)));
    }

    Plan skip(long count) {
        int skipped = clamped(count);
        return after(
                segment.kind(),
                size == null ? null : () -> Math.max(0, size.getAsLong() - count),
                (on, wanted) -> evaluate(on, wanted == 0 ? 0 : clamped((long) wanted + skipped))
                        .skip(on, skipped));
    }

    /** The stage keeps the elements that end the run at the start. That is kept or, if not, all that follows. */
    Plan cut(boolean keepsRun, UnaryOperator<Stage> ending) {
        Kind kind = segment.kind();
        return after(kind, null, (on, wanted) -> {
            Batch all = evaluate(on, keepsRun ? wanted : Source.ALL);
            Batch ends = Elements.of(on, all, kind).then(kind, ending).places(1);
            if (ends.count() == 1) {
                int end = on.readInt(ends.numbers().low(), 0);
                return keepsRun ? all.limit(end) : all.skip(on, end);
            }
            // Either the run has no end, or the test has failed in it.
            int end = ends.failure() == all.failure()
                    ? all.count()
                    : ends.failure().place();
            return all.limit(keepsRun ? end : 0).failing(ends.failure());
        });
    }

    /** The stage gives an array for each element. */
    Plan flatMap(Kind kind, UnaryOperator<Stage> arrays) {
        Plan inner = then(Kind.OBJECT, arrays);
        return after(
                        kind,
                        null,
                        (on, wanted) -> Flattening.join(on, inner.evaluate(on, wanted == 0 ? 0 : Source.ALL), kind))
                .sortedIf(false);
    }

    private static int clamped(long count) {
        if (count < 0) {
            throw new IllegalArgumentException(Long.toString(count));
        }
        return (int) Math.min(count, Source.ALL);
    }
}
