package dev.sassafras.internal.columns;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;

/** Joins batches of results into an {@code ArrayList}. One thread would take longer over that than all take to make them. */
final class ResultList {
    private static final long ELEMENTS = Raw.objectFieldOffset(ArrayList.class, "elementData");
    private static final long SIZE = Raw.objectFieldOffset(ArrayList.class, "size");

    /** For each batch. Young arrays cost the collector less to store into than the large one. */
    final Object[][] batches;

    private final Partition pieces;

    /** Null if the only batch serves. Another thread clears it while this one gathers. */
    private final FutureTask<Object[]> whole;

    ResultList(Partition pieces) {
        this.pieces = pieces;
        this.batches = new Object[pieces.batches()][];
        this.whole = batches.length == 1 ? null : new FutureTask<>(() -> new Object[pieces.rows()]);
        if (pieces.count() > 1) {
            ForkJoinPool.commonPool().execute(whole);
        }
    }

    List<Object> join() {
        Object[] elements = whole == null ? batches[0] : awaitWhole();
        if (whole != null) {
            Slices.run(
                    batches.length,
                    batch -> System.arraycopy(
                            batches[batch], 0, elements, pieces.firstRow(batch), batches[batch].length));
        }
        List<Object> list = new ArrayList<>();
        Raw.putReference(list, ELEMENTS, elements);
        Raw.putInt(list, SIZE, elements.length);
        return list;
    }

    private Object[] awaitWhole() {
        // This does nothing if the pool has found time for it.
        whole.run();
        try {
            return whole.get();
        } catch (ExecutionException e) {
            throw Throwables.rethrow(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        }
    }
}
