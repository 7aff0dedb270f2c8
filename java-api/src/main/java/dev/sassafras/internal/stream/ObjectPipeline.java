package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.MergeSort;
import dev.sassafras.internal.fused.ObjectStages;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.fused.Reduce;
import dev.sassafras.internal.launch.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collector;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A pipeline of objects. */
@SuppressWarnings("unchecked") // The methods' types tie each function to the elements.
final class ObjectPipeline<T> extends Pipeline<T, Stream<T>> implements Stream<T> {
    ObjectPipeline(Plan plan) {
        super(plan);
    }

    @Override
    public Stream<T> filter(Predicate<? super T> predicate) {
        return new ObjectPipeline<>(
                then(Kind.OBJECT, predicate, last -> new ObjectStages.Filter(last, (Predicate<Object>) predicate)));
    }

    @Override
    public Stream<T> peek(Consumer<? super T> action) {
        return new ObjectPipeline<>(
                then(Kind.OBJECT, action, last -> new ObjectStages.Peek(last, (Consumer<Object>) action)));
    }

    @Override
    public <R> Stream<R> map(Function<? super T, ? extends R> mapper) {
        return new ObjectPipeline<>(then(
                Kind.OBJECT, mapper, last -> new ObjectStages.Map(last, (Function<Object, ?>) mapper)));
    }

    @Override
    public IntStream mapToInt(ToIntFunction<? super T> mapper) {
        return new IntPipeline(
                then(Kind.INT, mapper, last -> new ObjectStages.MapToInt(last, (ToIntFunction<Object>) mapper)));
    }

    @Override
    public LongStream mapToLong(ToLongFunction<? super T> mapper) {
        return new LongPipeline(
                then(Kind.LONG, mapper, last -> new ObjectStages.MapToLong(last, (ToLongFunction<Object>) mapper)));
    }

    @Override
    public DoubleStream mapToDouble(ToDoubleFunction<? super T> mapper) {
        return new DoublePipeline(then(
                Kind.DOUBLE, mapper, last -> new ObjectStages.MapToDouble(last, (ToDoubleFunction<Object>) mapper)));
    }

    @Override
    public <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> mapper) {
        var function = (Function<Object, Stream<?>>) (Object) Objects.requireNonNull(mapper);
        return new ObjectPipeline<>(plan().flatMap(Kind.OBJECT, last -> new ObjectStages.FlatMap(last, function)));
    }

    @Override
    public IntStream flatMapToInt(Function<? super T, ? extends IntStream> mapper) {
        var function = (Function<Object, IntStream>) Objects.requireNonNull(mapper);
        return new IntPipeline(plan().flatMap(Kind.INT, last -> new ObjectStages.FlatMapToInt(last, function)));
    }

    @Override
    public LongStream flatMapToLong(Function<? super T, ? extends LongStream> mapper) {
        var function = (Function<Object, LongStream>) Objects.requireNonNull(mapper);
        return new LongPipeline(plan().flatMap(Kind.LONG, last -> new ObjectStages.FlatMapToLong(last, function)));
    }

    @Override
    public DoubleStream flatMapToDouble(Function<? super T, ? extends DoubleStream> mapper) {
        var function = (Function<Object, DoubleStream>) Objects.requireNonNull(mapper);
        return new DoublePipeline(
                plan().flatMap(Kind.DOUBLE, last -> new ObjectStages.FlatMapToDouble(last, function)));
    }

    @Override
    public Stream<T> distinct() {
        Plan plan = plan();
        return new ObjectPipeline<>(plan.after(Kind.OBJECT, null, (on, wanted) -> Distinct.ofObjects(plan.open(on))));
    }

    @Override
    public Stream<T> sorted() {
        return new ObjectPipeline<>(
                plan().sorted((elements, wanted) -> ObjectSort.sort(elements, new MergeSort.NaturalOrder(), wanted)));
    }

    @Override
    public Stream<T> sorted(Comparator<? super T> comparator) {
        var order = (Comparator<Object>) Objects.requireNonNull(comparator);
        Plan plan = plan();
        return new ObjectPipeline<>(
                plan.after(Kind.OBJECT, plan.size(), (on, wanted) -> ObjectSort.sort(plan.open(on), order, wanted))
                        .sortedIf(false));
    }

    @Override
    public Stream<T> limit(long most) {
        return new ObjectPipeline<>(plan().limit(most));
    }

    @Override
    public Stream<T> skip(long count) {
        return new ObjectPipeline<>(plan().skip(count));
    }

    @Override
    public Stream<T> takeWhile(Predicate<? super T> predicate) {
        Objects.requireNonNull(predicate);
        return new ObjectPipeline<>(
                plan().cut(true, last -> new ObjectStages.Reject(last, (Predicate<Object>) predicate)));
    }

    @Override
    public Stream<T> dropWhile(Predicate<? super T> predicate) {
        Objects.requireNonNull(predicate);
        return new ObjectPipeline<>(
                plan().cut(false, last -> new ObjectStages.Reject(last, (Predicate<Object>) predicate)));
    }

    @Override
    public void forEach(Consumer<? super T> action) {
        visit(then(Kind.OBJECT, action, last -> new ObjectStages.Peek(last, (Consumer<Object>) action)));
    }

    @Override
    public void forEachOrdered(Consumer<? super T> action) {
        Objects.requireNonNull(action);
        onHost().forEachOrdered(action);
    }

    @Override
    public List<T> toList() {
        Batch all = finish(Elements::whole);
        return (List<T>) Collections.unmodifiableList(all.isBorrowed() ? new ArrayList<>(all.items()) : all.items());
    }

    @Override
    public Object[] toArray() {
        return toArray(Object[]::new);
    }

    @Override
    public <A> A[] toArray(IntFunction<A[]> generator) {
        List<?> all = finish(Elements::whole).items();
        return all.toArray(generator.apply(all.size()));
    }

    @Override
    public T reduce(T identity, BinaryOperator<T> operator) {
        return (T) reduce(
                ValueType.OBJECT,
                last -> new Reduce.FromIdentity(last, (BinaryOperator<Object>) operator, identity),
                identity);
    }

    @Override
    public Optional<T> reduce(BinaryOperator<T> operator) {
        Reduce none = new Reduce(null, (BinaryOperator<Object>) operator);
        Object result = reduce(ValueType.OBJECT, last -> new Reduce(last, (BinaryOperator<Object>) operator), none);
        return result instanceof Reduce ? Optional.empty() : Optional.of((T) result);
    }

    @Override
    public <U> U reduce(U identity, BiFunction<U, ? super T, U> accumulator, BinaryOperator<U> combiner) {
        Recipe recipe = new Recipe.Folding(
                identity, (BiFunction<Object, Object, Object>) accumulator, (BinaryOperator<Object>) combiner);
        return gatherBy(recipe, accumulator, combiner);
    }

    @Override
    public <R> R collect(Supplier<R> supplier, BiConsumer<R, ? super T> accumulator, BiConsumer<R, R> combiner) {
        Recipe recipe = new Recipe.OfObjects(
                (Supplier<Object>) supplier, (BiConsumer<Object, Object>) accumulator, (BiConsumer<Object, Object>)
                        combiner);
        return gatherBy(recipe, supplier, accumulator, combiner);
    }

    @Override
    public <R, A> R collect(Collector<? super T, A, R> collector) {
        var any = (Collector<Object, Object, Object>) Objects.requireNonNull(collector);
        Object container = finish(elements -> Collecting.container(elements, any));
        boolean isFinished = any.characteristics().contains(Collector.Characteristics.IDENTITY_FINISH);
        return (R) (isFinished ? container : any.finisher().apply(container));
    }

    @Override
    public Optional<T> min(Comparator<? super T> comparator) {
        return reduce((BinaryOperator<T>) new Reduce.Least((Comparator<Object>) Objects.requireNonNull(comparator)));
    }

    @Override
    public Optional<T> max(Comparator<? super T> comparator) {
        return reduce((BinaryOperator<T>) new Reduce.Greatest((Comparator<Object>) Objects.requireNonNull(comparator)));
    }

    @Override
    public boolean anyMatch(Predicate<? super T> predicate) {
        return hasAny(
                then(Kind.OBJECT, predicate, last -> new ObjectStages.Filter(last, (Predicate<Object>) predicate)));
    }

    @Override
    public boolean allMatch(Predicate<? super T> predicate) {
        return !hasAny(
                then(Kind.OBJECT, predicate, last -> new ObjectStages.Reject(last, (Predicate<Object>) predicate)));
    }

    @Override
    public boolean noneMatch(Predicate<? super T> predicate) {
        return !hasAny(
                then(Kind.OBJECT, predicate, last -> new ObjectStages.Filter(last, (Predicate<Object>) predicate)));
    }

    @Override
    public Optional<T> findFirst() {
        return limit(1).toList().stream().findFirst();
    }

    @Override
    public Optional<T> findAny() {
        return findFirst();
    }

    @Override
    public Iterator<T> iterator() {
        return onHost().iterator();
    }

    @Override
    public Spliterator<T> spliterator() {
        return onHost().spliterator();
    }

    private Stream<T> onHost() {
        return fetch(
                (on, batch) -> (Stream<T>) batch.items().stream(),
                (passed, failure) -> Stream.concat(passed, Stream.of((T) null).peek(last -> failure.run())));
    }
}
