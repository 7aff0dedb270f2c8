package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.DoubleStages;
import dev.sassafras.internal.fused.Fold;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.fused.Statistics;
import dev.sassafras.internal.fused.Total;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A pipeline of {@code double} values. */
final class DoublePipeline extends NumberPipeline<Double, DoubleStream> implements DoubleStream {
    DoublePipeline(Plan plan) {
        super(plan);
    }

    @Override
    public DoubleStream filter(DoublePredicate predicate) {
        return new DoublePipeline(then(Kind.DOUBLE, predicate, last -> new DoubleStages.Filter(last, predicate)));
    }

    @Override
    public DoubleStream peek(DoubleConsumer action) {
        return new DoublePipeline(then(Kind.DOUBLE, action, last -> new DoubleStages.Peek(last, action)));
    }

    @Override
    public DoubleStream map(DoubleUnaryOperator mapper) {
        return new DoublePipeline(then(Kind.DOUBLE, mapper, last -> new DoubleStages.Map(last, mapper)));
    }

    @Override
    public IntStream mapToInt(DoubleToIntFunction mapper) {
        return new IntPipeline(then(Kind.INT, mapper, last -> new DoubleStages.MapToInt(last, mapper)));
    }

    @Override
    public LongStream mapToLong(DoubleToLongFunction mapper) {
        return new LongPipeline(then(Kind.LONG, mapper, last -> new DoubleStages.MapToLong(last, mapper)));
    }

    @Override
    public <U> Stream<U> mapToObj(DoubleFunction<? extends U> mapper) {
        return new ObjectPipeline<>(then(Kind.OBJECT, mapper, last -> new DoubleStages.MapToObj(last, mapper)));
    }

    @Override
    public Stream<Double> boxed() {
        return new ObjectPipeline<>(plan().converted(Kind.OBJECT, DoubleStages.Boxed::new));
    }

    @Override
    public DoubleStream flatMap(DoubleFunction<? extends DoubleStream> mapper) {
        Objects.requireNonNull(mapper);
        return new DoublePipeline(plan().flatMap(Kind.DOUBLE, last -> new DoubleStages.FlatMap(last, mapper)));
    }

    @Override
    public DoubleStream distinct() {
        return new DoublePipeline(distinctPlan());
    }

    @Override
    public DoubleStream sorted() {
        return new DoublePipeline(sortedPlan());
    }

    @Override
    public DoubleStream limit(long most) {
        return new DoublePipeline(plan().limit(most));
    }

    @Override
    public DoubleStream skip(long count) {
        return new DoublePipeline(plan().skip(count));
    }

    @Override
    public DoubleStream takeWhile(DoublePredicate predicate) {
        Objects.requireNonNull(predicate);
        return new DoublePipeline(plan().cut(true, last -> new DoubleStages.Reject(last, predicate)));
    }

    @Override
    public DoubleStream dropWhile(DoublePredicate predicate) {
        Objects.requireNonNull(predicate);
        return new DoublePipeline(plan().cut(false, last -> new DoubleStages.Reject(last, predicate)));
    }

    @Override
    public void forEach(DoubleConsumer action) {
        visit(then(Kind.DOUBLE, action, last -> new DoubleStages.Peek(last, action)));
    }

    @Override
    public void forEachOrdered(DoubleConsumer action) {
        Objects.requireNonNull(action);
        onHost().forEachOrdered(action);
    }

    @Override
    public double[] toArray() {
        return toArray(double[]::new);
    }

    @Override
    public double reduce(double identity, DoubleBinaryOperator operator) {
        return Double.longBitsToDouble(
                fold(Double.doubleToRawLongBits(identity), (last, start) -> new Fold.OfDoubles(last, operator, start)));
    }

    @Override
    public OptionalDouble reduce(DoubleBinaryOperator operator) {
        Fold.Partial result = fold((last, start) -> new Fold.OfDoubles(last, operator, start));
        return result.isPresent() ? OptionalDouble.of(Double.longBitsToDouble(result.bits())) : OptionalDouble.empty();
    }

    @Override
    @SuppressWarnings("unchecked") // The functions agree on the container.
    public <R> R collect(Supplier<R> supplier, ObjDoubleConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        Recipe recipe = new Recipe.OfDoubles(
                (Supplier<Object>) supplier, (ObjDoubleConsumer<Object>) accumulator, (BiConsumer<Object, Object>)
                        combiner);
        return gatherBy(recipe, supplier, accumulator, combiner);
    }

    @Override
    public double sum() {
        return Double.longBitsToDouble(total(Total.OfDoubles::new)) + 0.0;
    }

    @Override
    public OptionalDouble min() {
        DoubleSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalDouble.of(all.getMin()) : OptionalDouble.empty();
    }

    @Override
    public OptionalDouble max() {
        DoubleSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalDouble.of(all.getMax()) : OptionalDouble.empty();
    }

    @Override
    public OptionalDouble average() {
        DoubleSummaryStatistics all = summaryStatistics();
        return all.getCount() > 0 ? OptionalDouble.of(all.getAverage()) : OptionalDouble.empty();
    }

    @Override
    public DoubleSummaryStatistics summaryStatistics() {
        Statistics.Summary all = summarize(Statistics.OfDoubles::new);
        double min = Double.longBitsToDouble(all.min());
        double max = Double.longBitsToDouble(all.max());
        double sum = Double.longBitsToDouble(all.sum()) + 0.0;
        if (!Double.isNaN(sum) || Double.isNaN(min)) {
            return new DoubleSummaryStatistics(all.count(), min, max, sum);
        }
        // The constructor refuses a sum that infinities of both signs have spoilt.
        DoubleSummaryStatistics both = new DoubleSummaryStatistics(1, min, max, Double.NEGATIVE_INFINITY);
        both.combine(new DoubleSummaryStatistics(all.count() - 1, min, max, Double.POSITIVE_INFINITY));
        return both;
    }

    @Override
    public boolean anyMatch(DoublePredicate predicate) {
        return hasAny(then(Kind.DOUBLE, predicate, last -> new DoubleStages.Filter(last, predicate)));
    }

    @Override
    public boolean allMatch(DoublePredicate predicate) {
        return !hasAny(then(Kind.DOUBLE, predicate, last -> new DoubleStages.Reject(last, predicate)));
    }

    @Override
    public boolean noneMatch(DoublePredicate predicate) {
        return !hasAny(then(Kind.DOUBLE, predicate, last -> new DoubleStages.Filter(last, predicate)));
    }

    @Override
    public OptionalDouble findFirst() {
        return Arrays.stream(limit(1).toArray()).findFirst();
    }

    @Override
    public OptionalDouble findAny() {
        return findFirst();
    }

    @Override
    public PrimitiveIterator.OfDouble iterator() {
        return Spliterators.iterator(spliterator());
    }

    @Override
    public Spliterator.OfDouble spliterator() {
        return onHost().spliterator();
    }

    private DoubleStream onHost() {
        return fetch(
                (on, batch) -> Arrays.stream(on.unload(batch, new double[batch.count()])),
                (passed, failure) ->
                        DoubleStream.concat(passed, DoubleStream.of(0).peek(last -> failure.run())));
    }
}
