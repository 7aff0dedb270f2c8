package dev.sassafras.tests;

import dev.sassafras.Collect;
import dev.sassafras.Combiner;
import dev.sassafras.Device;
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
import dev.sassafras.Recording;
import dev.sassafras.Resident;
import java.util.List;
import java.util.function.IntConsumer;

/** Hands each launch to a device. */
record OnDevice(Device device) implements Launcher {
    @Override
    public void forEach(int count, IndexKernel kernel) {
        device.forEach(count, kernel);
    }

    @Override
    public void forEach(int width, int height, PointKernel kernel) {
        device.forEach(width, height, kernel);
    }

    @Override
    public <T> void forEach(List<T> items, ItemKernel<T> kernel) {
        device.forEach(items, kernel);
    }

    @Override
    public <R> List<R> map(int count, IndexFunction<R> function) {
        return device.map(count, function);
    }

    @Override
    public <T, R> List<R> map(List<T> items, ItemFunction<T, R> function) {
        return device.map(items, function);
    }

    @Override
    public long reduceLong(int count, long identity, IndexTerm.OfLong term, Combiner.OfLong combiner) {
        return device.reduceLong(count, identity, term, combiner);
    }

    @Override
    public <T> long reduceLong(List<T> items, long identity, ItemTerm.OfLong<T> term, Combiner.OfLong combiner) {
        return device.reduceLong(items, identity, term, combiner);
    }

    @Override
    public <R> R reduce(int count, R identity, IndexTerm<R> term, Combiner<R> combiner) {
        return device.reduce(count, identity, term, combiner);
    }

    @Override
    public <T, R> R reduce(List<T> items, R identity, ItemTerm<T, R> term, Combiner<R> combiner) {
        return device.reduce(items, identity, term, combiner);
    }

    @Override
    public <A> A collect(
            int count, Collect.Factory<A> factory, Collect.IndexAccumulator<A> accumulator, Collect.Merger<A> merger) {
        return device.collect(count, factory, accumulator, merger);
    }

    @Override
    public void scan(long[] values, PrefixOperator.OfLong operator) {
        device.scan(values, operator);
    }

    @Override
    public void run(List<? extends Kernel> jobs) {
        device.run(jobs);
    }

    @Override
    public void launch(Grid grid, Kernel kernel, Runnable inPlainJava) {
        device.launch(grid, kernel);
    }

    @Override
    public void replay(int count, List<IndexKernel> kernels, int rounds, IntConsumer afterRound) {
        try (Recording recording = device.record()) {
            kernels.forEach(kernel -> recording.forEach(count, kernel));
            for (int round = 0; round < rounds; round++) {
                recording.replay();
                afterRound.accept(round);
            }
        }
    }

    @Override
    public Kept keep(Object root) {
        Resident data = device.keep(root);
        return new Kept(data::download, data::upload, data::close);
    }

    @Override
    public boolean isAllOrNothing() {
        return !device.name().equals("jvm");
    }
}
