package dev.sassafras.spark;

import dev.sassafras.Device;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.mapred.AvroWrapper;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/** Cuts a partition into batches, and launches a kernel on each. An empty partition opens no device. */
final class Batches<T, K> {
    interface Launch<T, K, R> {
        R on(Device device, List<T> items, K kernel);
    }

    private final Iterator<T> rows;
    private final KernelSource<K> source;
    private final TaskContext task = TaskContext.get();
    private final int batchRows = Settings.batchRows(task);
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
        List<T> items = new ArrayList<>();
        while (items.size() < batchRows && rows.hasNext()) {
            items.add(rows.next());
        }
        if (items.size() > 1) {
            refuseReuse(items.get(items.size() - 2), items.get(items.size() - 1));
        }
        return launcher.launch((device, kernel) -> launch.on(device, items, kernel));
    }

    /** Some sources refill one object for every row, so that a batch would hold its last row many times. */
    private static void refuseReuse(Object earlier, Object row) {
        if (earlier instanceof Tuple2<?, ?> first && row instanceof Tuple2<?, ?> second) {
            refuseReuse(first._1(), second._1());
            refuseReuse(first._2(), second._2());
        } else if (row == earlier && mayBeRefilled(row)) {
            throw new IllegalArgumentException(
                    "The rows share one " + row.getClass().getName()
                            + ", which their source refills for each. Copy its value with an ordinary map first");
        }
    }

    private static boolean mayBeRefilled(Object row) {
        return row instanceof Writable && !(row instanceof NullWritable)
                || row instanceof InternalRow
                || row instanceof AvroWrapper
                || row instanceof IndexedRecord;
    }
}
