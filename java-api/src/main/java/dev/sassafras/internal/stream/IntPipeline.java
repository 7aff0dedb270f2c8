package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Fold;
import dev.sassafras.internal.fused.IntStages;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.fused.Statistics;
import dev.sassafras.internal.fused.Total;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A pipeline of {@code int} values. */
final class IntPipeline extends NumberPipeline<Integer, IntStream> implements IntStream {
    IntPipeline(Plan plan) {
        super(plan);
    }

    @Override
    public IntStream filter(IntPredicate predicate) {
        return new IntPipeline(then(Kind.INT, predicate, last -> new IntStages.Filter(last, predicate)));
    }

    @Override
    public IntStream peek(IntConsumer action) {
        return new IntPipeline(then(Kind.INT, action, last -> new IntStages.Peek(last, action)));
    }

    @Override
    public IntStream map(IntUnaryOperator mapper) {
        return new IntPipeline(then(Kind.INT, mapper, last -> new IntStages.Map(last, mapper)));
    }

    @Override
    public LongStream mapToLong(IntToLongFunction mapper) {
        return new LongPipeline(then(Kind.LONG, mapper, last -> new IntStages.MapToLong(last, mapper)));
    }

    @Override
    public DoubleStream mapToDouble(IntToDoubleFunction mapper) {
        return new DoublePipeline(then(Kind.DOUBLE, mapper, last -> new IntStages.MapToDouble(last, mapper)));
    }

    @Override
    public <U> Stream<U> mapToObj(IntFunction<? extends U> mapper) {
        return new ObjectPipeline<>(then(Kind.OBJECT, mapper, last -> new IntStages.MapToObj(last, mapper)));
    }

    @Override
    public Stream<Integer> boxed() {
        return new ObjectPipeline<>(plan().converted(Kind.OBJECT, IntStages.Boxed::new));
    }

    @Override
    public LongStream asLongStream() {
        return new LongPipeline(plan().converted(Kind.LONG, IntStages.AsLongStream::new));
    }

    @Override
    public DoubleStream asDoubleStream() {
        return new DoublePipeline(plan().converted(Kind.DOUBLE, IntStages.AsDoubleStream::new));
    }

    @Override
    public IntStream flatMap(IntFunction<? extends IntStream> mapper) {
        Objects.requireNonNull(mapper);
        return new IntPipeline(plan().flatMap(Kind.INT, last -> new IntStages.FlatMap(last, mapper)));
    }

    @Override
    public IntStream distinct() {
        return new IntPipeline(distinctPlan());
    }

    @Override
    public IntStream sorted() {
        return new IntPipeline(sortedPlan());
    }

    @Override
    public IntStream limit(long most) {
        return new IntPipeline(plan().limit(most));
    }

    @Override
    public IntStream skip(long count) {
        return new IntPipeline(plan().skip(count));
    }

    @Override
    public IntStream takeWhile(IntPredicate predicate) {
        Objects.requireNonNull(predicate);
        return new IntPipeline(plan().cut(true, last -> new IntStages.Reject(last, predicate)));
    }

    @Override
    public IntStream dropWhile(IntPredicate predicate) {
        Objects.requireNonNull(predicate);
        return new IntPipeline(plan().cut(false, last -> new IntStages.Reject(last, predicate)));
    }

    @Override
    public void forEach(IntConsumer action) {
        visit(then(Kind.INT, action, last -> new IntStages.Peek(last, action)));
    }

    @Override
    public void forEachOrdered(IntConsumer action) {
        Objects.requireNonNull(action);
        onHost().forEachOrdered(action);
    }

    @Override
    public int[] toArray() {
        return toArray(int[]::new);
    }

    @Override
    public int reduce(int identity, IntBinaryOperator operator) {
        return (int) fold(identity, (last, start) -> new Fold.OfInts(last, operator, start));
    }

    @Override
    public OptionalInt reduce(IntBinaryOperator operator) {
        Fold.Partial result = fold((last, start) -> new Fold.OfInts(last, operator, start));
        return result.isPresent() ? OptionalInt.of((int) result.bits()) : OptionalInt.empty();
    }

    @Override
    @SuppressWarnings("unchecked") // The functions agree on the container.
    public <R> R collect(Supplier<R> supplier, ObjIntConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        Recipe recipe = new Recipe.OfInts(
                (Supplier<Object>) supplier, (ObjIntConsumer<Object>) accumulator, (BiConsumer<Object, Object>)
                        combiner);
        return gatherBy(recipe, supplier, accumulator, combiner);
    }

    @Override
    public int sum() {
        return (int) total(Total.OfIntegers::new);
    }

    @Override
    public OptionalInt min() {
        IntSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalInt.of(all.getMin()) : OptionalInt.empty();
    }

    @Override
    public OptionalInt max() {
        IntSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalInt.of(all.getMax()) : OptionalInt.empty();
    }

    @Override
    public OptionalDouble average() {
        IntSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalDouble.of(all.getAverage()) : OptionalDouble.empty();
    }

    @Override
    public IntSummaryStatistics summaryStatistics() {
        Statistics.Summary all = summarize(Statistics.OfIntegers::new);
        return new IntSummaryStatistics(all.count(), (int) all.min(), (int) all.max(), all.sum());
    }

    @Override
    public boolean anyMatch(IntPredicate predicate) {
        return hasAny(then(Kind.INT, predicate, last -> new IntStages.Filter(last, predicate)));
    }

    @Override
    public boolean allMatch(IntPredicate predicate) {
        return !hasAny(then(Kind.INT, predicate, last -> new IntStages.Reject(last, predicate)));
    }

    @Override
    public boolean noneMatch(IntPredicate predicate) {
        return !hasAny(then(Kind.INT, predicate, last -> new IntStages.Filter(last, predicate)));
    }

    @Override
    public OptionalInt findFirst() {
        return Arrays.stream(limit(1).toArray()).findFirst();
    }

    @Override
    public OptionalInt findAny() {
        return findFirst();
    }

    @Override
    public PrimitiveIterator.OfInt iterator() {
        return Spliterators.iterator(spliterator());
    }

    @Override
    public Spliterator.OfInt spliterator() {
        return onHost().spliterator();
    }

    private IntStream onHost() {
        return fetch(
                (on, batch) -> Arrays.stream(on.unload(batch, new int[batch.count()])),
                (passed, failure) -> IntStream.concat(passed, IntStream.of(0).peek(last -> failure.run())));
    }
}
