package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Fold;
import dev.sassafras.internal.fused.LongStages;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.fused.Statistics;
import dev.sassafras.internal.fused.Total;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A pipeline of {@code long} values. */
final class LongPipeline extends NumberPipeline<Long, LongStream> implements LongStream {
    LongPipeline(Plan plan) {
        super(plan);
    }

    @Override
    public LongStream filter(LongPredicate predicate) {
        return new LongPipeline(then(Kind.LONG, predicate, last -> new LongStages.Filter(last, predicate)));
    }

    @Override
    public LongStream peek(LongConsumer action) {
        return new LongPipeline(then(Kind.LONG, action, last -> new LongStages.Peek(last, action)));
    }

    @Override
    public LongStream map(LongUnaryOperator mapper) {
        return new LongPipeline(then(Kind.LONG, mapper, last -> new LongStages.Map(last, mapper)));
    }

    @Override
    public IntStream mapToInt(LongToIntFunction mapper) {
        return new IntPipeline(then(Kind.INT, mapper, last -> new LongStages.MapToInt(last, mapper)));
    }

    @Override
    public DoubleStream mapToDouble(LongToDoubleFunction mapper) {
        return new DoublePipeline(then(Kind.DOUBLE, mapper, last -> new LongStages.MapToDouble(last, mapper)));
    }

    @Override
    public <U> Stream<U> mapToObj(LongFunction<? extends U> mapper) {
        return new ObjectPipeline<>(then(Kind.OBJECT, mapper, last -> new LongStages.MapToObj(last, mapper)));
    }

    @Override
    public Stream<Long> boxed() {
        return new ObjectPipeline<>(plan().converted(Kind.OBJECT, LongStages.Boxed::new));
    }

    @Override
    public DoubleStream asDoubleStream() {
        return new DoublePipeline(plan().converted(Kind.DOUBLE, LongStages.AsDoubleStream::new));
    }

    @Override
    public LongStream flatMap(LongFunction<? extends LongStream> mapper) {
        Objects.requireNonNull(mapper);
        return new LongPipeline(plan().flatMap(Kind.LONG, last -> new LongStages.FlatMap(last, mapper)));
    }

    @Override
    public LongStream distinct() {
        return new LongPipeline(distinctPlan());
    }

    @Override
    public LongStream sorted() {
        return new LongPipeline(sortedPlan());
    }

    @Override
    public LongStream limit(long most) {
        return new LongPipeline(plan().limit(most));
    }

    @Override
    public LongStream skip(long count) {
        return new LongPipeline(plan().skip(count));
    }

    @Override
    public LongStream takeWhile(LongPredicate predicate) {
        Objects.requireNonNull(predicate);
        return new LongPipeline(plan().cut(true, last -> new LongStages.Reject(last, predicate)));
    }

    @Override
    public LongStream dropWhile(LongPredicate predicate) {
        Objects.requireNonNull(predicate);
        return new LongPipeline(plan().cut(false, last -> new LongStages.Reject(last, predicate)));
    }

    @Override
    public void forEach(LongConsumer action) {
        visit(then(Kind.LONG, action, last -> new LongStages.Peek(last, action)));
    }

    @Override
    public void forEachOrdered(LongConsumer action) {
        Objects.requireNonNull(action);
        onHost().forEachOrdered(action);
    }

    @Override
    public long[] toArray() {
        return toArray(long[]::new);
    }

    @Override
    public long reduce(long identity, LongBinaryOperator operator) {
        return fold(identity, (last, start) -> new Fold.OfLongs(last, operator, start));
    }

    @Override
    public OptionalLong reduce(LongBinaryOperator operator) {
        Fold.Partial result = fold((last, start) -> new Fold.OfLongs(last, operator, start));
        return result.isPresent() ? OptionalLong.of(result.bits()) : OptionalLong.empty();
    }

    @Override
    @SuppressWarnings("unchecked") // The functions agree on the container.
    public <R> R collect(Supplier<R> supplier, ObjLongConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        Recipe recipe = new Recipe.OfLongs(
                (Supplier<Object>) supplier, (ObjLongConsumer<Object>) accumulator, (BiConsumer<Object, Object>)
                        combiner);
        return gatherBy(recipe, supplier, accumulator, combiner);
    }

    @Override
    public long sum() {
        return total(Total.OfIntegers::new);
    }

    @Override
    public OptionalLong min() {
        LongSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalLong.of(all.getMin()) : OptionalLong.empty();
    }

    @Override
    public OptionalLong max() {
        LongSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalLong.of(all.getMax()) : OptionalLong.empty();
    }

    @Override
    public OptionalDouble average() {
        LongSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalDouble.of(all.getAverage()) : OptionalDouble.empty();
    }

    @Override
    public LongSummaryStatistics summaryStatistics() {
        Statistics.Summary all = summarize(Statistics.OfIntegers::new);
        return new LongSummaryStatistics(all.count(), all.min(), all.max(), all.sum());
    }

    @Override
    public boolean anyMatch(LongPredicate predicate) {
        return hasAny(then(Kind.LONG, predicate, last -> new LongStages.Filter(last, predicate)));
    }

    @Override
    public boolean allMatch(LongPredicate predicate) {
        return !hasAny(then(Kind.LONG, predicate, last -> new LongStages.Reject(last, predicate)));
    }

    @Override
    public boolean noneMatch(LongPredicate predicate) {
        return !hasAny(then(Kind.LONG, predicate, last -> new LongStages.Filter(last, predicate)));
    }

    @Override
    public OptionalLong findFirst() {
        return Arrays.stream(limit(1).toArray()).findFirst();
    }

    @Override
    public OptionalLong findAny() {
        return findFirst();
    }

    @Override
    public PrimitiveIterator.OfLong iterator() {
        return Spliterators.iterator(spliterator());
    }

    @Override
    public Spliterator.OfLong spliterator() {
        return onHost().spliterator();
    }

    private LongStream onHost() {
        return fetch(
                (on, batch) -> Arrays.stream(on.unload(batch, new long[batch.count()])),
                (passed, failure) -> LongStream.concat(passed, LongStream.of(0).peek(last -> failure.run())));
    }
}
