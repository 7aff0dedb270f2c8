package dev.sassafras.internal.stream;

import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Encoding;
import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.fused.Gather;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.fused.Pass;
import dev.sassafras.internal.fused.Prefix;
import dev.sassafras.internal.fused.Produce;
import dev.sassafras.internal.fused.Unload;
import dev.sassafras.internal.launch.Items;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.ValueType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One terminal operation's use of a device: its launches, and the columns between them, which closing frees. */
final class Launcher implements AutoCloseable {
    /** A method reference has a frame only among the hidden ones. */
    private static final StackWalker STACK = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

    private final Target target;
    private final Backend device;
    private final Class<?> caller;
    private final List<Column> columns = new ArrayList<>();
    private Fused lastKernel;

    Launcher(Target target) {
        this.target = target;
        this.caller = STACK.walk(Launcher::callerAmong);
        this.device = target.enter().get().home();
    }

    boolean favoursBlocks() {
        return device.favoursBlocks();
    }

    /** Whether what a failed launch has done stands. */
    boolean worksInPlace() {
        return device.columnMemory() == null;
    }

    Class<?> caller() {
        return caller;
    }

    Column column(Class<?> element, int length) {
        Column column = new Column(element, length, device.columnMemory());
        columns.add(column);
        return column;
    }

    Column ints(int length) {
        return column(int.class, length);
    }

    Numbers numbers(boolean isWide, Encoding encoding, int length) {
        return new Numbers(ints(length), isWide ? ints(length) : null, encoding);
    }

    Numbers numbersLike(Numbers model, int length) {
        return numbers(model.high() != null, model.encoding(), length);
    }

    /** As {@link Gather}. */
    Column gather(Column source, Column order, int count) {
        Column target = ints(count);
        forEach(count, new Gather(source, order, 0, target, 0));
        return target;
    }

    Prefix prefix(int length) {
        return new Prefix(ints(Prefix.entries(length)), length);
    }

    /** Once its counts are in place. */
    void sum(Prefix prefix) {
        int start = 0;
        int count = prefix.length();
        do {
            forEach(Prefix.above(count), new Prefix.Level(prefix.levels(), start, count));
            start += count;
            count = Prefix.above(count);
        } while (count > 1);
    }

    Column upload(int[] values) {
        Column column = ints(values.length);
        Measurements figures = new Measurements();
        long start = System.nanoTime();
        column.write(values);
        figures.totalNanos = figures.uploadNanos = System.nanoTime() - start;
        figures.bytesUploaded = (long) values.length * Integer.BYTES;
        reportCopy(figures);
        return column;
    }

    int readInt(Column column, int index) {
        return read(column, index, new int[1], 1)[0];
    }

    int[] readInts(Column column, int count) {
        return read(column, 0, new int[count], count);
    }

    long[] readLongs(Column column, int count) {
        return read(column, 0, new long[count], count);
    }

    /** Fills an array of the numbers' type and count, which may be a kept one. */
    <A> A unload(Batch batch, A array) {
        Numbers numbers = batch.numbers();
        if (array instanceof int[] ints) {
            forEach(batch.count(), new Unload.ToInts(numbers, ints));
        } else if (array instanceof long[] longs) {
            forEach(batch.count(), new Unload.ToLongs(numbers, longs));
        } else if (array instanceof float[] floats) {
            forEach(batch.count(), new Unload.ToFloats(numbers, floats));
        } else {
            forEach(batch.count(), new Unload.ToDoubles(numbers, (double[]) array));
        }
        return array;
    }

    <K extends Fused & IndexKernel> void forEach(int count, K kernel) {
        run(new Loop.EachIndex(kernel, count));
    }

    /** Here and below, the items are null for a range. */
    void forEach(int count, Items items, Pass kernel) {
        run(items == null ? new Loop.EachIndex(kernel, count) : new Loop.EachItem(kernel, items));
    }

    List<Object> map(int count, Items items, Produce kernel) {
        Loop.Mapping launch = items == null ? new Loop.Mapping(kernel, count) : new Loop.Mapping(kernel, items);
        run(launch);
        return launch.mapped().toList();
    }

    /** The kernel is its own combiner. Returns null if there are no terms. */
    Object reduce(ValueType type, int count, Items items, Fused kernel) {
        Launch launch = items == null
                ? new Reduction.OfTerms(type, kernel, kernel, count)
                : new Reduction.OfTerms(type, kernel, kernel, items);
        return run(launch).results()[0];
    }

    Launch run(Launch launch) {
        if (launch.size() == 0) {
            return launch;
        }
        lastKernel = (Fused) launch.kernel();
        lastKernel.caller = caller;
        Measurements figures;
        try {
            figures = device.execute(launch, target.deadline());
        } finally {
            columns.forEach(Column::settle);
        }
        target.listener().accept(figures);
        return launch;
    }

    /** The index of the last launch that threw this, or -1 if that was not an index's own failure. */
    int failedIndex(Throwable thrown) {
        boolean isOwn = lastKernel != null && lastKernel.failure() == thrown;
        return isOwn && !(thrown instanceof OutOfMemoryError || thrown instanceof DeviceException)
                ? lastKernel.failedIndex()
                : -1;
    }

    /** For a launch whose indices are not the places of elements. */
    void forgetFailure() {
        lastKernel = null;
    }

    @Override
    public void close() {
        try {
            columns.forEach(Column::free);
        } finally {
            target.leave().run();
        }
    }

    private <A> A read(Column column, int first, A array, int count) {
        Measurements figures = new Measurements();
        long start = System.nanoTime();
        column.read(first, array);
        figures.totalNanos = figures.downloadNanos = System.nanoTime() - start;
        figures.bytesDownloaded = count * column.width();
        reportCopy(figures);
        return array;
    }

    private void reportCopy(Measurements figures) {
        if (!worksInPlace()) {
            target.listener().accept(figures);
        }
    }

    private static Class<?> callerAmong(Stream<StackWalker.StackFrame> frames) {
        Iterator<StackWalker.StackFrame> rest = frames.iterator();
        while (rest.hasNext()) {
            Class<?> type = rest.next().getDeclaringClass();
            if (type.getClassLoader() != null && !type.getName().startsWith("dev.sassafras.internal.")) {
                return type;
            }
        }
        return Launcher.class;
    }
}
