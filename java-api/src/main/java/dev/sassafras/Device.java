package dev.sassafras;

import dev.sassafras.internal.Abandoned;
import dev.sassafras.internal.Backend;
import dev.sassafras.internal.Backends;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Uncopied;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Items;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Scan;
import dev.sassafras.internal.launch.ValueType;
import dev.sassafras.internal.tasks.Rounds;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Somewhere to run kernels: a GPU, the processor's cores, or the JVM itself. A device is thread-safe.
 *
 * <pre>{@code
 * try (Device gpu = Device.open()) {
 *     gpu.forEach(n, i -> y[i] += a * x[i]);
 * }
 * }</pre>
 *
 * <p>When a launch returns, the host's objects and statics are as they could be had the JVM run the same threads. An
 * exception that a kernel does not catch is thrown from the call as itself; if several indices fail, the lowest wins. A
 * launch that fails changes no host object, except on {@code jvm}, which works in place.
 *
 * <p>Interrupting the calling thread ends a launch with a {@link DeviceException} whose cause is an {@link
 * InterruptedException}. The thread stays interrupted.
 */
public final class Device implements AutoCloseable {
    private final Backend backend;
    private final Deadline deadline;
    private final Consumer<? super LaunchStats> listener;

    /** The one that was opened, which its views keep reachable. */
    private final Device opened;

    private final Cleaner.Cleanable closing;

    private Device(Backend backend) {
        this.backend = backend;
        this.deadline = new Deadline(null);
        this.listener = null;
        this.opened = this;
        this.closing = Abandoned.closeAfter(this, backend);
    }

    private Device(Device viewed, Deadline deadline, Consumer<? super LaunchStats> listener) {
        this.backend = viewed.backend;
        this.deadline = deadline;
        this.listener = listener;
        this.opened = viewed.opened;
        this.closing = viewed.closing;
    }

    /**
     * Opens the device that the system property {@code sassafras.device} names, or else the environment variable {@code
     * SASSAFRAS_DEVICE}. With neither, opens the first of {@code gpu}, {@code cpu} and {@code jvm} that works, and logs
     * a warning if that is not {@code gpu}.
     *
     * @return the device, which the caller closes
     * @throws DeviceException if a device was named and cannot be opened
     */
    public static Device open() {
        return new Device(Backends.openDefault());
    }

    /**
     * Opens a device by name, and never another in its place.
     *
     * @param name {@code gpu}, {@code gpu:N}, {@code cpu} (compiled code on the processor's cores) or {@code jvm} (the
     *     Java methods themselves); or, to share launches among devices, a list such as {@code gpu:0,gpu:1,cpu}, or
     *     {@code all} for every GPU and the processor
     * @return the device, which the caller closes
     * @throws DeviceException if there is no such device, or it cannot be opened
     */
    public static Device open(String name) {
        return new Device(Backends.open(Objects.requireNonNull(name, "name")));
    }

    /**
     * Describes the devices that this machine has, the best first.
     *
     * @return an unmodifiable list, which always holds {@code jvm}
     */
    public static List<Info> list() {
        return Backends.list();
    }

    /**
     * Returns this device's name.
     *
     * @return a name that {@link #open(String)} takes
     */
    public String name() {
        return backend.name();
    }

    /**
     * Returns a view of this device on which a launch that takes longer than the timeout ends with a {@link
     * DeviceException} whose cause is a {@link java.util.concurrent.TimeoutException}. Closing either closes both.
     *
     * @param timeout how long the kernel of each launch may run
     * @return the view
     * @throws IllegalArgumentException unless the timeout is positive
     */
    public Device withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("The timeout must be positive, but is " + timeout);
        }
        return new Device(this, new Deadline(timeout), listener);
    }

    /**
     * Returns a view of this device that reports what each of its launches cost, whatever the launch returns. Closing
     * either closes both.
     *
     * @param listener called after each launch that succeeds, before its result is given; it replaces any that this
     *     view has. What it throws is logged, since the launch has taken effect
     * @return the view
     */
    public Device withListener(Consumer<? super LaunchStats> listener) {
        return new Device(this, deadline, Objects.requireNonNull(listener, "listener"));
    }

    /**
     * Runs a kernel for each index from 0 up to, but not including, {@code count}.
     *
     * @param count the number of indices
     * @param kernel the work of one index
     * @return what the launch cost
     * @throws IllegalArgumentException if the count is negative
     */
    public LaunchStats forEach(int count, IndexKernel kernel) {
        return execute(new Loop.EachIndex(kernel, count));
    }

    /**
     * Runs a kernel for each point of a rectangle.
     *
     * @param width the number of columns
     * @param height the number of rows
     * @param kernel the work of one point
     * @return what the launch cost
     * @throws IllegalArgumentException if a side is negative, or there are more than 2<sup>31</sup> - 1 points
     */
    public LaunchStats forEach(int width, int height, PointKernel kernel) {
        return execute(new Loop.EachPoint(kernel, width, height));
    }

    /**
     * Runs a kernel for each item of a list.
     *
     * @param <T> the type of the items
     * @param items the items
     * @param kernel the work of one item
     * @return what the launch cost
     */
    public <T> LaunchStats forEach(List<? extends T> items, ItemKernel<? super T> kernel) {
        return execute(new Loop.EachItem(kernel, Items.of(items)));
    }

    /**
     * Applies a function to each item of a list.
     *
     * @param <T> the type of the items
     * @param <R> the type of the results
     * @param items the items
     * @param function computes one result
     * @return a new {@link ArrayList} of the results, in the order of the items
     */
    public <T, R> List<R> map(List<? extends T> items, ItemFunction<? super T, ? extends R> function) {
        return collect(new Loop.MapItems(function, Items.of(items)));
    }

    /**
     * Applies a function to each index from 0 up to, but not including, {@code count}.
     *
     * @param <R> the type of the results
     * @param count the number of indices
     * @param function computes one result
     * @return a new {@link ArrayList} of the results, in the order of the indices
     * @throws IllegalArgumentException if the count is negative
     */
    public <R> List<R> map(int count, IndexFunction<? extends R> function) {
        return collect(new Loop.MapRange(function, count));
    }

    /**
     * Runs each job of a list in a thread of its own. The jobs may be of different classes.
     *
     * @param jobs the jobs, none of them null
     * @return what the launch cost
     */
    public LaunchStats run(List<? extends Kernel> jobs) {
        return execute(new Loop.Jobs(jobs.toArray(new Kernel[0])));
    }

    /**
     * Runs one kernel in every thread of a grid. Only here can it use coordinates, barriers, {@link Shared} and {@link
     * Warp}.
     *
     * @param grid the blocks and their threads
     * @param kernel the work of one thread
     * @return what the launch cost
     * @throws IllegalArgumentException if there are more than 2<sup>31</sup> - 1 threads
     * @throws DeviceException with the limit, if the device cannot take the shape or the shared arrays
     */
    public LaunchStats launch(Grid grid, Kernel kernel) {
        return execute(new GridLaunch(kernel, grid));
    }

    /**
     * Returns how many blocks of a kernel can run at once, which is the most that {@link Gpu#gridBarrier} allows.
     *
     * @param grid gives the shape of a block; its number of blocks is ignored
     * @param kernel the kernel, which is not run
     * @return the number of blocks
     * @throws DeviceException with the limit, if the device cannot take even one
     */
    public int maxConcurrentBlocks(Grid grid, Kernel kernel) {
        backend.enter();
        try {
            return backend.maxConcurrentBlocks(GridLaunch.oneBlock(kernel, grid));
        } finally {
            leave();
        }
    }

    /**
     * Combines the {@code int} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param count the number of indices
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public int reduceInt(int count, int identity, IndexTerm.OfInt term, Combiner.OfInt combiner) {
        return reduced(new Reduction.OfTerms(ValueType.INT, term, combiner, count), identity);
    }

    /**
     * Combines the {@code long} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param count the number of indices
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public long reduceLong(int count, long identity, IndexTerm.OfLong term, Combiner.OfLong combiner) {
        return reduced(new Reduction.OfTerms(ValueType.LONG, term, combiner, count), identity);
    }

    /**
     * Combines the {@code float} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param count the number of indices
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public float reduceFloat(int count, float identity, IndexTerm.OfFloat term, Combiner.OfFloat combiner) {
        return reduced(new Reduction.OfTerms(ValueType.FLOAT, term, combiner, count), identity);
    }

    /**
     * Combines the {@code double} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param count the number of indices
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public double reduceDouble(int count, double identity, IndexTerm.OfDouble term, Combiner.OfDouble combiner) {
        return reduced(new Reduction.OfTerms(ValueType.DOUBLE, term, combiner, count), identity);
    }

    /**
     * Combines the terms of a range, in the order of their indices. Neighbours are combined in pairs, then pairs of
     * those, and so on, so the result has the same bits on every device and in every run.
     *
     * @param <R> the type of the terms
     * @param count the number of indices
     * @param identity the combiner's identity, which is the result if there are no terms; it may be null
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <R> R reduce(int count, R identity, IndexTerm<? extends R> term, Combiner<R> combiner) {
        return reduced(new Reduction.OfTerms(ValueType.OBJECT, term, combiner, count), identity);
    }

    /**
     * Combines the {@code int} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param <T> the type of the items
     * @param items the items
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <T> int reduceInt(
            List<? extends T> items, int identity, ItemTerm.OfInt<? super T> term, Combiner.OfInt combiner) {
        return reduced(new Reduction.OfTerms(ValueType.INT, term, combiner, Items.of(items)), identity);
    }

    /**
     * Combines the {@code long} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param <T> the type of the items
     * @param items the items
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <T> long reduceLong(
            List<? extends T> items, long identity, ItemTerm.OfLong<? super T> term, Combiner.OfLong combiner) {
        return reduced(new Reduction.OfTerms(ValueType.LONG, term, combiner, Items.of(items)), identity);
    }

    /**
     * Combines the {@code float} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param <T> the type of the items
     * @param items the items
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <T> float reduceFloat(
            List<? extends T> items, float identity, ItemTerm.OfFloat<? super T> term, Combiner.OfFloat combiner) {
        return reduced(new Reduction.OfTerms(ValueType.FLOAT, term, combiner, Items.of(items)), identity);
    }

    /**
     * Combines the {@code double} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param <T> the type of the items
     * @param items the items
     * @param identity the combiner's identity, which is the result if there are no terms
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <T> double reduceDouble(
            List<? extends T> items, double identity, ItemTerm.OfDouble<? super T> term, Combiner.OfDouble combiner) {
        return reduced(new Reduction.OfTerms(ValueType.DOUBLE, term, combiner, Items.of(items)), identity);
    }

    /**
     * Combines the terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does.
     *
     * @param <T> the type of the items
     * @param <R> the type of the terms
     * @param items the items
     * @param identity the combiner's identity, which is the result if there are no terms; it may be null
     * @param term computes one term
     * @param combiner an associative function
     * @return the combination of all terms
     */
    public <T, R> R reduce(
            List<? extends T> items, R identity, ItemTerm<? super T, ? extends R> term, Combiner<R> combiner) {
        return reduced(new Reduction.OfTerms(ValueType.OBJECT, term, combiner, Items.of(items)), identity);
    }

    /**
     * Gathers a range in a mutable container. Each stretch of indices fills a container of its own, in order, and
     * neighbouring containers are merged. The stretches and the merges depend on the count alone.
     *
     * @param <A> the type of the containers
     * @param count the number of indices
     * @param factory makes an empty container; for an empty range it is called on the host
     * @param accumulator adds one index to a container
     * @param merger adds its second container to its first
     * @return the container that holds all
     */
    public <A> A collect(
            int count, Collect.Factory<A> factory, Collect.IndexAccumulator<A> accumulator, Collect.Merger<A> merger) {
        return collected(new Reduction.OfContainers(factory, accumulator, merger, count, null), factory);
    }

    /**
     * Gathers a list in a mutable container, as {@link #collect(int, Collect.Factory, Collect.IndexAccumulator,
     * Collect.Merger)} does a range.
     *
     * @param <T> the type of the items
     * @param <A> the type of the containers
     * @param items the items
     * @param factory makes an empty container; for an empty list it is called on the host
     * @param accumulator adds one item to a container
     * @param merger adds its second container to its first
     * @return the container that holds all
     */
    public <T, A> A collect(
            List<? extends T> items,
            Collect.Factory<A> factory,
            Collect.ItemAccumulator<A, ? super T> accumulator,
            Collect.Merger<A> merger) {
        Items all = Items.of(items);
        return collected(new Reduction.OfContainers(factory, accumulator, merger, all.size(), all), factory);
    }

    /**
     * Replaces each value with the combination of all values up to it, itself included. The grouping depends on the
     * length alone, so the results have the same bits on every device and in every run.
     *
     * @param values the values, changed in place
     * @param operator an associative function
     * @return what the launch cost
     */
    public LaunchStats scan(int[] values, PrefixOperator.OfInt operator) {
        return execute(new Scan(ValueType.INT, operator, values, values.length));
    }

    /**
     * Scans {@code long} values, as {@link #scan(int[], PrefixOperator.OfInt)} does.
     *
     * @param values the values, changed in place
     * @param operator an associative function
     * @return what the launch cost
     */
    public LaunchStats scan(long[] values, PrefixOperator.OfLong operator) {
        return execute(new Scan(ValueType.LONG, operator, values, values.length));
    }

    /**
     * Scans {@code float} values, as {@link #scan(int[], PrefixOperator.OfInt)} does.
     *
     * @param values the values, changed in place
     * @param operator an associative function
     * @return what the launch cost
     */
    public LaunchStats scan(float[] values, PrefixOperator.OfFloat operator) {
        return execute(new Scan(ValueType.FLOAT, operator, values, values.length));
    }

    /**
     * Scans {@code double} values, as {@link #scan(int[], PrefixOperator.OfInt)} does.
     *
     * @param values the values, changed in place
     * @param operator an associative function
     * @return what the launch cost
     */
    public LaunchStats scan(double[] values, PrefixOperator.OfDouble operator) {
        return execute(new Scan(ValueType.DOUBLE, operator, values, values.length));
    }

    /**
     * Runs tasks, and those that they add, in waves until none is left. All waves are one launch: the data stays on the
     * device between them, and a failure in any changes no host object.
     *
     * @param <T> the type of the tasks
     * @param tasks the first wave, none of them null
     * @param kernel runs one task
     * @return what the launch cost
     */
    public <T> LaunchStats drain(List<? extends T> tasks, TaskKernel<T> kernel) {
        return new Rounds<>(kernel, null, new TaskQueue<>(), this::execute).drain(tasks);
    }

    /**
     * Runs tasks as {@link #drain(List, TaskKernel)} does, with a handler for those that are {@linkplain
     * TaskQueue#addForHost added for the host}. When the device has nothing left to run, the launch ends as any does.
     * The handler then runs those tasks on the calling thread, each once, and may read and change any object. The tasks
     * that it adds or sets free start the next launch. A launch that fails does not undo those before it.
     *
     * @param <T> the type of the tasks
     * @param tasks the first wave, none of them null
     * @param kernel runs one task on the device
     * @param handler runs one task on the host
     * @return what the launches cost together
     */
    public <T> LaunchStats drain(
            List<? extends T> tasks, TaskKernel<T> kernel, BiConsumer<? super T, TaskQueue<T>> handler) {
        Objects.requireNonNull(handler, "handler");
        return new Rounds<>(kernel, handler, new TaskQueue<>(), this::execute).drain(tasks);
    }

    /**
     * Puts an object and all that it leads to on the device, where it stays between launches.
     *
     * @param root any object; an array is one root, whatever its elements
     * @return the data, which the caller closes
     * @throws DeviceException if it leads to a mutable object that this device keeps already
     */
    public Resident keep(Object root) {
        return new Resident(this, backend, List.of(root));
    }

    /**
     * Keeps several graphs together, as {@link #keep(Object)} does one. They may overlap.
     *
     * @param first a root
     * @param second another
     * @param more any others
     * @return the data, which the caller closes
     */
    public Resident keep(Object first, Object second, Object... more) {
        return new Resident(this, backend, Resident.listOf(first, second, more));
    }

    /**
     * Makes launches, or transfers of resident data, on another thread, where they overlap with others.
     *
     * <pre>{@code
     * CompletableFuture<Double> sum = gpu.async(() -> gpu.reduceDouble(n, 0.0, i -> x[i], Double::sum));
     * }</pre>
     *
     * <p>Until the future is done, the work owns its data: do not write what its kernels read, nor use what they write.
     * Cancelling the future, completing it or timing it out interrupts the work, which ends its kernel as a failed
     * launch. The future is done only once the work has stopped; if that succeeds all the same, the future has its
     * result. Work may wait for other work, to any depth. Under a static initialiser, it runs before this call returns.
     *
     * @param <T> the type of the result
     * @param work ordinary host code that uses this device
     * @return the work's result, or what it throws
     */
    public <T> CompletableFuture<T> async(Supplier<? extends T> work) {
        try {
            return backend.async(Objects.requireNonNull(work, "work"));
        } finally {
            Reference.reachabilityFence(opened);
        }
    }

    /**
     * Waits for launches and asynchronous work that are under way, closes any {@link Resident}, then frees what the
     * device holds. A later launch throws {@link
     * IllegalStateException}. Closing twice does no harm.
     *
     * <p>A device is also closed, some time later, once the program can reach neither it nor a view or a {@code Resident}
     * of it.
     */
    @Override
    public void close() {
        try {
            backend.close();
        } finally {
            closing.clean();
        }
    }

    @Override
    public String toString() {
        return name();
    }

    private void leave() {
        backend.leave();
        Reference.reachabilityFence(opened);
    }

    private LaunchStats execute(Launch launch) {
        LaunchStats stats;
        backend.enter();
        try {
            stats = launch.size() == 0 ? Measurements.NONE : backend.repeat(launch, deadline);
            stats = stats != null ? stats : backend.execute(launch, deadline);
        } finally {
            leave();
        }
        return reported(stats);
    }

    /** The launch has taken effect, so the call must not look as if it had failed. */
    private LaunchStats reported(LaunchStats stats) {
        if (listener != null) {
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
    private <R> List<R> collect(Launch launch) {
        // Once the launch has stored, a lack of memory must not fail the call.
        List<R> results = new ArrayList<>(launch.size());
        Collection<?> filled = new Uncopied(launch.results());
        execute(launch);
        results.addAll((Collection<R>) filled);
        return results;
    }

    /**
     * A device that can be opened.
     *
     * @param name the name that {@link Device#open(String)} takes
     * @param description the hardware, in words
     */
    public record Info(String name, String description) {
        @Override
        public String toString() {
            return name + "  " + description;
        }
    }
}
