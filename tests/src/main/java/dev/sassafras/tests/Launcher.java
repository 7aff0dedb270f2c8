package dev.sassafras.tests;

import dev.sassafras.Collect;
import dev.sassafras.Combiner;
import dev.sassafras.DeviceException;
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

/** The launches of a {@link dev.sassafras.Device}, so that plain loops can stand in for one. */
public interface Launcher {
    void forEach(int count, IndexKernel kernel);

    void forEach(int width, int height, PointKernel kernel);

    <T> void forEach(List<T> items, ItemKernel<T> kernel);

    <R> List<R> map(int count, IndexFunction<R> function);

    <T, R> List<R> map(List<T> items, ItemFunction<T, R> function);

    long reduceLong(int count, long identity, IndexTerm.OfLong term, Combiner.OfLong combiner);

    <T> long reduceLong(List<T> items, long identity, ItemTerm.OfLong<T> term, Combiner.OfLong combiner);

    <R> R reduce(int count, R identity, IndexTerm<R> term, Combiner<R> combiner);

    <T, R> R reduce(List<T> items, R identity, ItemTerm<T, R> term, Combiner<R> combiner);

    <A> A collect(
            int count, Collect.Factory<A> factory, Collect.IndexAccumulator<A> accumulator, Collect.Merger<A> merger);

    void scan(long[] values, PrefixOperator.OfLong operator);

    void run(List<? extends Kernel> jobs);

    /** Plain Java has no grids, so it runs other code, which must have the same effect. */
    void launch(Grid grid, Kernel kernel, Runnable inPlainJava);

    /** Records a launch of each kernel, and replays them so often. */
    void replay(int count, List<IndexKernel> kernels, int rounds, IntConsumer afterRound);

    Kept keep(Object root);

    /** Whether a launch that fails must change nothing. */
    boolean isAllOrNothing();

    /** Returns the data after the launch or, if that throws, a {@link Failure}; then the data must be unchanged. */
    default Object outcome(Runnable launch, Object... data) {
        Snapshot before = Snapshot.of(data);
        try {
            launch.run();
            return data;
        } catch (RuntimeException | Error thrown) {
            if (thrown instanceof DeviceException refusal) {
                throw refusal;
            }
            if (isAllOrNothing()) {
                Snapshot.of(data).assertSameAs(before, "after " + thrown, "before the launch");
            }
            return Failure.of(thrown);
        }
    }

    /** As {@link #outcome}, for a launch that has to throw. */
    default Failure failure(Runnable launch, Object... data) {
        if (outcome(launch, data) instanceof Failure failure) {
            return failure;
        }
        throw new AssertionError("The launch threw nothing");
    }
}
