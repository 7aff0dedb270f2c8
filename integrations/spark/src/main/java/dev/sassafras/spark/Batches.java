package dev.sassafras.spark;

import dev.sassafras.Device;
import dev.sassafras.spi.Snapshots;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Tuple2;

/** Cuts a partition into batches, and launches a kernel on each. An empty partition opens no device. */
final class Batches<T, K> {
    interface Launch<T, K, R> extends Serializable {
        R on(Device device, List<T> items, K kernel);
    }

    private final Iterator<T> rows;
    private final KernelSource<K> source;
    private final TaskContext task = TaskContext.get();
    private final int batchRows = Settings.batchRows(task);
    /** A task that failed because it trusted shared data is tried again without. */
    private final Snapshots<T> snapshots = new Snapshots<>(task.attemptNumber() == 0);

    private KernelSource.Launcher<K> launcher;

    Batches(Iterator<T> rows, KernelSource<K> source) {
        this.rows = rows;
        this.source = source;
    }

    boolean hasNext() {
        return rows.hasNext();
    }

    <R> R launchNext(Launch<T, K, R> launch) {
        if (launcher == null) {
            launcher = source.open(ExecutorDevice.named(Settings.deviceName(task)), task);
        }
        while (snapshots.size() < batchRows && !snapshots.isFull() && rows.hasNext()) {
            snapshots.add(detached(rows.next()));
        }
        List<T> items = snapshots.take();
        return launcher.launch((device, kernel) -> launch.on(device, items, kernel));
    }

    /** Spark's own rows may be views of a page that is off the heap, where no snapshot reaches. */
    @SuppressWarnings("unchecked") // As in Spark's own uses of copy, no caller relies on the class of such a row.
    private static <T> T detached(T row) {
        if (row instanceof InternalRow view) {
            return (T) view.copy();
        } else if (row instanceof UTF8String view) {
            return (T) view.copy();
        } else if (row instanceof Tuple2<?, ?> pair && pair.getClass() == Tuple2.class) {
            Object first = detached(pair._1());
            Object second = detached(pair._2());
            return first == pair._1() && second == pair._2() ? row : (T) new Tuple2<>(first, second);
        }
        return row;
    }
}
