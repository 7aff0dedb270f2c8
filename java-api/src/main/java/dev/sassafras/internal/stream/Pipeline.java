package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.fused.Stage;
import dev.sassafras.internal.fused.Total;
import dev.sassafras.internal.fused.Visit;
import dev.sassafras.internal.launch.ValueType;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.BaseStream;
import java.util.stream.Stream;

/** What the four kinds of stream share. Each step can be used once, as in the JDK. */
abstract class Pipeline<T, S extends BaseStream<T, S>> implements BaseStream<T, S> {
    private static final String USED = "stream has already been operated upon or closed";

    private final Plan plan;
    private boolean isUsed;

    Pipeline(Plan plan) {
        this.plan = plan;
    }

    /** Uses this step up. */
    final Plan plan() {
        requireUnused();
        isUsed = true;
        return plan;
    }

    /** Adds a stage that has a function. */
    final Plan then(Kind kind, Object function, UnaryOperator<Stage> maker) {
        Objects.requireNonNull(function);
        return plan().then(kind, maker);
    }

    /** Runs a terminal operation that wants all elements. */
    final <R> R finish(Function<Elements, R> operation) {
        return finish(plan(), operation);
    }

    /** Runs the pipeline, and gives what a sequential one would pass on: it throws any failure only in its place. */
    final <R> R fetch(BiFunction<Launcher, Batch, R> elements, BiFunction<R, Runnable, R> failing) {
        return finish(all -> {
            Batch batch = all.evaluate(Source.ALL);
            R passed = elements.apply(all.on(), batch);
            return batch.failure() == null ? passed : failing.apply(passed, batch::whole);
        });
    }

    /** Gives {@code ofNone} if the source is empty. */
    final Object reduce(ValueType type, Function<Stage, Fused> kernel, Object ofNone) {
        return finish(elements -> {
            int count = elements.input().count();
            Object result = elements.on().reduce(type, count, elements.items(count), kernel.apply(elements.stages()));
            elements.input().whole();
            return count == 0 ? ofNone : result;
        });
    }

    final long total(Function<Stage, Fused> kernel) {
        return (long) reduce(ValueType.LONG, kernel, 0L);
    }

    @SuppressWarnings("unchecked") // The recipe's functions say what its container is.
    final <R> R gatherBy(Recipe recipe, Object... functions) {
        Arrays.asList(functions).forEach(Objects::requireNonNull);
        return (R) finish(elements -> Collecting.container(elements, recipe));
    }

    /** Runs a pipeline that ends in what is done for each element. */
    static void visit(Plan whole) {
        finish(whole, elements -> {
            int count = elements.input().count();
            elements.on().forEach(count, elements.items(count), new Visit(elements.stages()));
            return elements.input().whole();
        });
    }

    static boolean hasAny(Plan filtered) {
        try (Launcher on = new Launcher(filtered.target())) {
            return filtered.segment().open(on, 1).places(1).whole().count() > 0;
        }
    }

    public final long count() {
        return plan.size() != null ? plan().size().getAsLong() : total(Total.Count::new);
    }

    @Override
    public final boolean isParallel() {
        return true;
    }

    @Override
    public final S sequential() {
        return self();
    }

    @Override
    public final S parallel() {
        return self();
    }

    @Override
    public final S unordered() {
        return self();
    }

    @Override
    public final S onClose(Runnable handler) {
        requireUnused();
        plan.closers().add(Objects.requireNonNull(handler));
        return self();
    }

    @Override
    public final void close() {
        isUsed = true;
        Stream<Object> closing = Stream.empty();
        for (Runnable closer : plan.closers()) {
            closing = closing.onClose(closer);
        }
        plan.closers().clear();
        closing.close();
    }

    private static <R> R finish(Plan whole, Function<Elements, R> operation) {
        try (Launcher on = new Launcher(whole.target())) {
            return operation.apply(whole.open(on));
        }
    }

    private void requireUnused() {
        if (isUsed) {
            throw new IllegalStateException(USED);
        }
    }

    @SuppressWarnings("unchecked") // Each subclass is its own kind of stream.
    private S self() {
        return (S) this;
    }
}
