package dev.sassafras.tests;

import dev.sassafras.Collect;
import dev.sassafras.Combiner;
import dev.sassafras.Grid;
import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.IndexTerm;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.ItemTerm;
import dev.sassafras.Kernel;
import dev.sassafras.PointKernel;
import dev.sassafras.PrefixOperator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The reference: each index in turn, on the calling thread, with none of the product's code. */
final class PlainJava implements Launcher {
    @Override
    public void forEach(int count, IndexKernel kernel) {
        IntStream.range(0, count).forEach(kernel::run);
    }

    @Override
    public void forEach(int width, int height, PointKernel kernel) {
        IntStream.range(0, width * height).forEach(i -> kernel.run(i % width, i / width));
    }

    @Override
    public <T> void forEach(List<T> items, ItemKernel<T> kernel) {
        items.forEach(kernel::run);
    }

    @Override
    public <R> List<R> map(int count, IndexFunction<R> function) {
        return IntStream.range(0, count).mapToObj(function::apply).toList();
    }

    @Override
    public <T, R> List<R> map(List<T> items, ItemFunction<T, R> function) {
        return items.stream().map(function::apply).toList();
    }

    @Override
    public long reduceLong(int count, long identity, IndexTerm.OfLong term, Combiner.OfLong combiner) {
        return IntStream.range(0, count).mapToLong(term::apply).reduce(identity, combiner::combine);
    }

    @Override
    public <T> long reduceLong(List<T> items, long identity, ItemTerm.OfLong<T> term, Combiner.OfLong combiner) {
        return items.stream().mapToLong(term::apply).reduce(identity, combiner::combine);
    }

    @Override
    public <R> R reduce(int count, R identity, IndexTerm<R> term, Combiner<R> combiner) {
        return count == 0 ? identity : pairwise(0, count, term, combiner);
    }

    private static <R> R pairwise(int first, int count, IndexTerm<R> term, Combiner<R> combiner) {
        int half = Integer.highestOneBit(count - 1);
        return count == 1
                ? term.apply(first)
                : combiner.combine(
                        pairwise(first, half, term, combiner), pairwise(first + half, count - half, term, combiner));
    }

    @Override
    public <T, R> R reduce(List<T> items, R identity, ItemTerm<T, R> term, Combiner<R> combiner) {
        return items.stream().map(term::apply).reduce(identity, combiner::combine);
    }

    @Override
    public <A> A collect(
            int count, Collect.Factory<A> factory, Collect.IndexAccumulator<A> accumulator, Collect.Merger<A> merger) {
        return IntStream.range(0, count).collect(factory::create, accumulator::add, merger::merge);
    }

    @Override
    public void scan(long[] values, PrefixOperator.OfLong operator) {
        IntStream.range(1, values.length).forEach(i -> values[i] = operator.combine(values[i - 1], values[i]));
    }

    @Override
    public void run(List<? extends Kernel> jobs) {
        jobs.forEach(Kernel::gpuMethod);
    }

    @Override
    public void launch(Grid grid, Kernel kernel, Runnable inPlainJava) {
        inPlainJava.run();
    }

    @Override
    public void replay(int count, List<IndexKernel> kernels, int rounds, IntConsumer afterRound) {
        for (int round = 0; round < rounds; round++) {
            kernels.forEach(kernel -> forEach(count, kernel));
            afterRound.accept(round);
        }
    }

    @Override
    public Kept keep(Object root) {
        return Kept.NOTHING;
    }

    @Override
    public boolean isAllOrNothing() {
        return false;
    }
}
