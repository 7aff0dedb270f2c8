package dev.sassafras.tests;

import dev.sassafras.DeviceException;
import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.PointKernel;
import java.util.List;

/** The launches of a {@link dev.sassafras.Device}, so that plain loops can stand in for one. */
public interface Launcher {
    void forEach(int count, IndexKernel kernel);

    void forEach(int width, int height, PointKernel kernel);

    <T> void forEach(List<T> items, ItemKernel<T> kernel);

    <R> List<R> map(int count, IndexFunction<R> function);

    <T, R> List<R> map(List<T> items, ItemFunction<T, R> function);

    void run(List<? extends Kernel> jobs);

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
