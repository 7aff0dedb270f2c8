package dev.sassafras.internal.device;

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
import dev.sassafras.LaunchStats;
import dev.sassafras.LongIndexKernel;
import dev.sassafras.LongIndexTerm;
import dev.sassafras.PointKernel;
import dev.sassafras.PrefixOperator;
import dev.sassafras.Recording;
import dev.sassafras.Resident;
import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.backend.Abandoned;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.backend.Replay;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Items;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.LongRange;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Scan;
import dev.sassafras.internal.launch.ValueType;
import dev.sassafras.internal.stream.Streams;
import dev.sassafras.internal.stream.Target;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A backend, or a view of one with a timeout or a listener. Public, so that reflection can call its methods. */
public final class OpenDevice extends Device {
    private final Backend backend;
    private final Deadline deadline;
    private final Consumer<? super LaunchStats> listener;

    /** The one that was opened, which its views keep reachable. */
    private final OpenDevice opened;

    private final Cleaner.Cleanable closing;

    OpenDevice(Backend backend) {
        this.backend = backend;
        this.deadline = new Deadline(null);
        this.listener = null;
        this.opened = this;
        this.closing = Abandoned.closeAfter(this, backend);
    }

    private OpenDevice(OpenDevice viewed, Deadline deadline, Consumer<? super LaunchStats> listener) {
        this.backend = viewed.backend;
        this.deadline = deadline;
        this.listener = listener;
        this.opened = viewed.opened;
        this.closing = viewed.closing;
    }

    @Override
    public String name() {
        return backend.name();
    }

    @Override
    public Device withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("The timeout must be positive, but is " + timeout);
        }
        return new OpenDevice(this, new Deadline(timeout), listener);
    }

    @Override
    public Device withListener(Consumer<? super LaunchStats> listener) {
        return new OpenDevice(this, deadline, Objects.requireNonNull(listener, "listener"));
    }

    @Override
    public LaunchStats forEach(int count, IndexKernel kernel) {
        return execute(new Loop.EachIndex(kernel, count));
    }

    @Override
    public LaunchStats forEachLong(long count, LongIndexKernel kernel) {
        return execute(new Loop.EachLongIndex(kernel, LongRange.of(count)));
    }

    @Override
    public LaunchStats forEach(int width, int height, PointKernel kernel) {
        return execute(new Loop.EachPoint(kernel, width, height));
    }

    @Override
    public <T> LaunchStats forEach(List<? extends T> items, ItemKernel<? super T> kernel) {
        return execute(new Loop.EachItem(kernel, Items.of(items)));
    }

    @Override
    public <T, R> List<R> map(List<? extends T> items, ItemFunction<? super T, ? extends R> function) {
        return mapped(new Loop.Mapping(function, Items.of(items)));
    }

    @Override
    public <R> List<R> map(int count, IndexFunction<R> function) {
        return mapped(new Loop.Mapping(function, count));
    }

    @Override
    public LaunchStats run(List<? extends Kernel> jobs) {
        return execute(new Loop.Jobs(Items.ofJobs(jobs)));
    }

    @Override
    public LaunchStats launch(Grid grid, Kernel kernel) {
        return execute(new GridLaunch(kernel, grid));
    }

    @Override
    public int maxConcurrentBlocks(Grid grid, Kernel kernel) {
        backend.enter();
        try {
            return backend.maxConcurrentBlocks(GridLaunch.oneBlock(kernel, grid));
        } finally {
            leave();
        }
    }

    @Override
    public int reduceInt(int count, int identity, IndexTerm.OfInt term, Combiner.OfInt combiner) {
        return reduced(new Reduction.OfTerms(ValueType.INT, term, combiner, count), identity);
    }

    @Override
    public long reduceLong(int count, long identity, IndexTerm.OfLong term, Combiner.OfLong combiner) {
        return reduced(new Reduction.OfTerms(ValueType.LONG, term, combiner, count), identity);
    }

    @Override
    public float reduceFloat(int count, float identity, IndexTerm.OfFloat term, Combiner.OfFloat combiner) {
        return reduced(new Reduction.OfTerms(ValueType.FLOAT, term, combiner, count), identity);
    }

    @Override
    public double reduceDouble(int count, double identity, IndexTerm.OfDouble term, Combiner.OfDouble combiner) {
        return reduced(new Reduction.OfTerms(ValueType.DOUBLE, term, combiner, count), identity);
    }

    @Override
    public <R> R reduce(int count, R identity, IndexTerm<? extends R> term, Combiner<R> combiner) {
        return reduced(new Reduction.OfTerms(ValueType.OBJECT, term, combiner, count), identity);
    }

    @Override
    public <T> int reduceInt(
            List<? extends T> items, int identity, ItemTerm.OfInt<? super T> term, Combiner.OfInt combiner) {
        return reduced(new Reduction.OfTerms(ValueType.INT, term, combiner, Items.of(items)), identity);
    }

    @Override
    public <T> long reduceLong(
            List<? extends T> items, long identity, ItemTerm.OfLong<? super T> term, Combiner.OfLong combiner) {
        return reduced(new Reduction.OfTerms(ValueType.LONG, term, combiner, Items.of(items)), identity);
    }

    @Override
    public <T> float reduceFloat(
            List<? extends T> items, float identity, ItemTerm.OfFloat<? super T> term, Combiner.OfFloat combiner) {
        return reduced(new Reduction.OfTerms(ValueType.FLOAT, term, combiner, Items.of(items)), identity);
    }

    @Override
    public <T> double reduceDouble(
            List<? extends T> items, double identity, ItemTerm.OfDouble<? super T> term, Combiner.OfDouble combiner) {
        return reduced(new Reduction.OfTerms(ValueType.DOUBLE, term, combiner, Items.of(items)), identity);
    }

    @Override
    public <T, R> R reduce(
            List<? extends T> items, R identity, ItemTerm<? super T, ? extends R> term, Combiner<R> combiner) {
        return reduced(new Reduction.OfTerms(ValueType.OBJECT, term, combiner, Items.of(items)), identity);
    }

    @Override
    public <A> A collect(
            int count, Collect.Factory<A> factory, Collect.IndexAccumulator<A> accumulator, Collect.Merger<A> merger) {
        return collected(new Reduction.OfContainers(factory, accumulator, merger, count, null), factory);
    }

    @Override
    public <T, A> A collect(
            List<? extends T> items,
            Collect.Factory<A> factory,
            Collect.ItemAccumulator<A, ? super T> accumulator,
            Collect.Merger<A> merger) {
        Items all = Items.of(items);
        return collected(new Reduction.OfContainers(factory, accumulator, merger, all.size(), all), factory);
    }

    @Override
    public int reduceLongRangeToInt(long count, int identity, LongIndexTerm.OfInt term, Combiner.OfInt combiner) {
        return reduced(new Reduction.OfTerms(ValueType.INT, term, combiner, LongRange.of(count)), identity);
    }

    @Override
    public long reduceLongRangeToLong(long count, long identity, LongIndexTerm.OfLong term, Combiner.OfLong combiner) {
        return reduced(new Reduction.OfTerms(ValueType.LONG, term, combiner, LongRange.of(count)), identity);
    }

    @Override
    public float reduceLongRangeToFloat(
            long count, float identity, LongIndexTerm.OfFloat term, Combiner.OfFloat combiner) {
        return reduced(new Reduction.OfTerms(ValueType.FLOAT, term, combiner, LongRange.of(count)), identity);
    }

    @Override
    public double reduceLongRangeToDouble(
            long count, double identity, LongIndexTerm.OfDouble term, Combiner.OfDouble combiner) {
        return reduced(new Reduction.OfTerms(ValueType.DOUBLE, term, combiner, LongRange.of(count)), identity);
    }

    @Override
    public <R> R reduceLongRange(long count, R identity, LongIndexTerm<? extends R> term, Combiner<R> combiner) {
        return reduced(new Reduction.OfTerms(ValueType.OBJECT, term, combiner, LongRange.of(count)), identity);
    }

    @Override
    public <A> A collectLongRange(
            long count,
            Collect.Factory<A> factory,
            Collect.LongIndexAccumulator<A> accumulator,
            Collect.Merger<A> merger) {
        return collected(new Reduction.OfContainers(factory, accumulator, merger, LongRange.of(count)), factory);
    }

    @Override
    public LaunchStats scan(int[] values, PrefixOperator.OfInt operator) {
        return execute(new Scan(ValueType.INT, operator, values, values.length));
    }

    @Override
    public LaunchStats scan(long[] values, PrefixOperator.OfLong operator) {
        return execute(new Scan(ValueType.LONG, operator, values, values.length));
    }

    @Override
    public LaunchStats scan(float[] values, PrefixOperator.OfFloat operator) {
        return execute(new Scan(ValueType.FLOAT, operator, values, values.length));
    }

    @Override
    public LaunchStats scan(double[] values, PrefixOperator.OfDouble operator) {
        return execute(new Scan(ValueType.DOUBLE, operator, values, values.length));
    }

    @Override
    public <T> Stream<T> stream(Collection<T> items) {
        return Streams.of(target(), items);
    }

    @Override
    public IntStream stream(int[] values) {
        return Streams.of(target(), values);
    }

    @Override
    public LongStream stream(long[] values) {
        return Streams.of(target(), values);
    }

    @Override
    public DoubleStream stream(double[] values) {
        return Streams.of(target(), values);
    }

    @Override
    public IntStream range(int start, int end) {
        return Streams.range(target(), start, end);
    }

    @Override
    public void sort(int[] values) {
        Streams.sort(target(), values);
    }

    @Override
    public void sort(long[] values) {
        Streams.sort(target(), values);
    }

    @Override
    public void sort(float[] values) {
        Streams.sort(target(), values);
    }

    @Override
    public void sort(double[] values) {
        Streams.sort(target(), values);
    }

    @Override
    public <T> LaunchStats drain(List<? extends T> tasks, TaskKernel<T> kernel) {
        return new Rounds<>(kernel, null, newTaskQueue(), this::execute).drain(tasks);
    }

    @Override
    public <T> LaunchStats drain(
            List<? extends T> tasks, TaskKernel<T> kernel, BiConsumer<? super T, TaskQueue<T>> handler) {
        Objects.requireNonNull(handler, "handler");
        return new Rounds<>(kernel, handler, newTaskQueue(), this::execute).drain(tasks);
    }

    @Override
    public Resident keep(Object root) {
        return new OpenResident(this, List.of(root));
    }

    @Override
    public Resident keep(Object first, Object second, Object... more) {
        return new OpenResident(this, OpenResident.listOf(first, second, more));
    }

    @Override
    public Recording record() {
        enter();
        try {
            return new OpenRecording(this, backend.record());
        } finally {
            leave();
        }
    }

    @Override
    public <T> CompletableFuture<T> async(Supplier<? extends T> work) {
        try {
            return backend.async(Objects.requireNonNull(work, "work"));
        } finally {
            Reference.reachabilityFence(opened);
        }
    }

    @Override
    public void close() {
        backend.refuseBorrower();
        try {
            backend.close();
        } finally {
            closing.clean();
        }
    }

    /** Keeps it open, and reachable, until {@link #leave}. */
    Backend enter() {
        backend.enter();
        return backend;
    }

    void leave() {
        backend.leave();
        Reference.reachabilityFence(opened);
    }

    LaunchStats replay(Replay replay) {
        Measurements stats;
        enter();
        try {
            stats = replay.run(deadline);
        } finally {
            leave();
        }
        return reported(stats);
    }

    private Target target() {
        return new Target(this::enter, this::leave, deadline, this::reported);
    }

    private LaunchStats execute(Launch launch) {
        Measurements stats;
        backend.enter();
        try {
            stats = launch.size() == 0 ? new Measurements() : backend.execute(launch, deadline);
        } finally {
            leave();
        }
        return reported(stats);
    }

    /** The launch has taken effect, so the call must not look as if it had failed. */
    private LaunchStats reported(Measurements stats) {
        if (listener != null) {
            // It hears only of launches that have succeeded.
            stats.settled();
            try {
                listener.accept(stats);
            } catch (Throwable e) {
                System.getLogger("dev.sassafras")
                        .log(System.Logger.Level.WARNING, "A listener threw after a launch on " + name(), e);
            }
        }
        return stats;
    }

    @SuppressWarnings("unchecked") // The combiner's type says what the result is.
    private <R> R reduced(Launch launch, R identity) {
        execute(launch);
        return launch.size() == 0 ? identity : (R) launch.results()[0];
    }

    private <A> A collected(Launch launch, Collect.Factory<A> factory) {
        return reduced(launch, launch.size() == 0 ? factory.create() : null);
    }

    @SuppressWarnings("unchecked") // The function's type says what it put in the array.
    private <R> List<R> mapped(Loop.Mapping launch) {
        execute(launch);
        return (List<R>) launch.mapped().toList();
    }
}
