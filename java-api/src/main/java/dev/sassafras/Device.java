package dev.sassafras;

import java.time.Duration;
import java.util.ArrayList;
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
public abstract class Device implements AutoCloseable {
    /** For implementations. A program gets a device from {@link #open()}. */
    protected Device() {}

    /**
     * Opens the device that the system property {@code sassafras.device} names, or else the environment variable {@code
     * SASSAFRAS_DEVICE}. With neither, opens the first of {@code gpu}, {@code cpu} and {@code jvm} that works, and logs
     * a warning if that is not {@code gpu}.
     *
     * @return the device, which the caller closes
     * @throws DeviceException if a device was named and cannot be opened
     */
    public static Device open() {
        return Implementation.PROVIDER.openDefault();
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
        return Implementation.PROVIDER.open(Objects.requireNonNull(name, "name"));
    }

    /**
     * Describes the devices that this machine has, the best first.
     *
     * @return an unmodifiable list, which always holds {@code jvm}
     */
    public static List<Info> list() {
        return Implementation.PROVIDER.list();
    }

    /**
     * Returns this device's name.
     *
     * @return a name that {@link #open(String)} takes
     */
    public abstract String name();

    /**
     * Returns a view of this device on which a launch that takes longer than the timeout ends with a {@link
     * DeviceException} whose cause is a {@link java.util.concurrent.TimeoutException}. Closing either closes both.
     *
     * @param timeout how long the kernel of each launch may run
     * @throws IllegalArgumentException unless the timeout is positive
     */
    public abstract Device withTimeout(Duration timeout);

    /**
     * Returns a view of this device that reports what each of its launches cost, whatever the launch returns. Closing
     * either closes both.
     *
     * @param listener called after each launch that succeeds, before its result is given; it replaces any that this
     *     view has. What it throws is logged, since the launch has taken effect
     */
    public abstract Device withListener(Consumer<? super LaunchStats> listener);

    /**
     * Runs a kernel for each index from 0 up to, but not including, {@code count}.
     *
     * @throws IllegalArgumentException if the count is negative
     */
    public abstract LaunchStats forEach(int count, IndexKernel kernel);

    /**
     * As {@link #forEach(int, IndexKernel)}, for a count that may be beyond an {@code int}. One thread then takes a run of
     * consecutive indices.
     */
    public abstract LaunchStats forEachLong(long count, LongIndexKernel kernel);

    /**
     * Runs a kernel for each point of a rectangle.
     *
     * @param width the number of columns
     * @param height the number of rows
     * @throws IllegalArgumentException if a side is negative, or there are more than 2<sup>31</sup> - 1 points
     */
    public abstract LaunchStats forEach(int width, int height, PointKernel kernel);

    /** Runs a kernel for each item of a list. */
    public abstract <T> LaunchStats forEach(List<? extends T> items, ItemKernel<? super T> kernel);

    /**
     * Applies a function to each item of a list.
     *
     * @return a new {@link ArrayList} of the results, in the order of the items
     */
    public abstract <T, R> List<R> map(List<? extends T> items, ItemFunction<? super T, ? extends R> function);

    /**
     * Applies a function to each index from 0 up to, but not including, {@code count}.
     *
     * @return a new {@link ArrayList} of the results, in the order of the indices
     * @throws IllegalArgumentException if the count is negative
     */
    public abstract <R> List<R> map(int count, IndexFunction<R> function);

    /**
     * Runs each job of a list in a thread of its own. The jobs may be of different classes.
     *
     * @param jobs the jobs, none of them null
     */
    public abstract LaunchStats run(List<? extends Kernel> jobs);

    /**
     * Runs one kernel in every thread of a grid. Only here can it use coordinates, barriers, {@link Shared} and {@link
     * Warp}.
     *
     * @throws IllegalArgumentException if there are more than 2<sup>31</sup> - 1 threads
     * @throws DeviceException with the limit, if the device cannot take the shape or the shared arrays
     */
    public abstract LaunchStats launch(Grid grid, Kernel kernel);

    /**
     * Returns how many blocks of a kernel can run at once, which is the most that {@link Gpu#gridBarrier} allows.
     *
     * @param grid gives the shape of a block; its number of blocks is ignored
     * @param kernel the kernel, which is not run
     * @throws DeviceException with the limit, if the device cannot take even one
     */
    public abstract int maxConcurrentBlocks(Grid grid, Kernel kernel);

    /** Combines the {@code int} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract int reduceInt(int count, int identity, IndexTerm.OfInt term, Combiner.OfInt combiner);

    /** Combines the {@code long} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract long reduceLong(int count, long identity, IndexTerm.OfLong term, Combiner.OfLong combiner);

    /** Combines the {@code float} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract float reduceFloat(int count, float identity, IndexTerm.OfFloat term, Combiner.OfFloat combiner);

    /** Combines the {@code double} terms of a range, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract double reduceDouble(
            int count, double identity, IndexTerm.OfDouble term, Combiner.OfDouble combiner);

    /**
     * Combines the terms of a range, in the order of their indices. Neighbours are combined in pairs, then pairs of
     * those, and so on, so the result has the same bits on every device and in every run.
     *
     * @param identity the combiner's identity, which is the result if there are no terms; it may be null
     * @param combiner an associative function
     */
    public abstract <R> R reduce(int count, R identity, IndexTerm<? extends R> term, Combiner<R> combiner);

    /** Combines the {@code int} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract <T> int reduceInt(
            List<? extends T> items, int identity, ItemTerm.OfInt<? super T> term, Combiner.OfInt combiner);

    /** Combines the {@code long} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract <T> long reduceLong(
            List<? extends T> items, long identity, ItemTerm.OfLong<? super T> term, Combiner.OfLong combiner);

    /** Combines the {@code float} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract <T> float reduceFloat(
            List<? extends T> items, float identity, ItemTerm.OfFloat<? super T> term, Combiner.OfFloat combiner);

    /** Combines the {@code double} terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract <T> double reduceDouble(
            List<? extends T> items, double identity, ItemTerm.OfDouble<? super T> term, Combiner.OfDouble combiner);

    /** Combines the terms of a list, as {@link #reduce(int, Object, IndexTerm, Combiner)} does. */
    public abstract <T, R> R reduce(
            List<? extends T> items, R identity, ItemTerm<? super T, ? extends R> term, Combiner<R> combiner);

    /**
     * Gathers a range in a mutable container. Each stretch of indices fills a container of its own, in order, and
     * neighbouring containers are merged. The stretches and the merges depend on the count alone.
     *
     * @param factory makes an empty container; for an empty range it is called on the host
     * @param accumulator adds one index to a container
     * @param merger adds its second container to its first
     */
    public abstract <A> A collect(
            int count, Collect.Factory<A> factory, Collect.IndexAccumulator<A> accumulator, Collect.Merger<A> merger);

    /**
     * Gathers a list in a mutable container, as {@link #collect(int, Collect.Factory, Collect.IndexAccumulator,
     * Collect.Merger)} does a range.
     *
     * @param factory makes an empty container; for an empty list it is called on the host
     * @param accumulator adds one item to a container
     * @param merger adds its second container to its first
     */
    public abstract <T, A> A collect(
            List<? extends T> items,
            Collect.Factory<A> factory,
            Collect.ItemAccumulator<A, ? super T> accumulator,
            Collect.Merger<A> merger);

    /** Combines {@code int} terms, as {@link #reduceLongRange} does. */
    public abstract int reduceLongRangeToInt(
            long count, int identity, LongIndexTerm.OfInt term, Combiner.OfInt combiner);

    /** Combines {@code long} terms, as {@link #reduceLongRange} does. */
    public abstract long reduceLongRangeToLong(
            long count, long identity, LongIndexTerm.OfLong term, Combiner.OfLong combiner);

    /** Combines {@code float} terms, as {@link #reduceLongRange} does. */
    public abstract float reduceLongRangeToFloat(
            long count, float identity, LongIndexTerm.OfFloat term, Combiner.OfFloat combiner);

    /** Combines {@code double} terms, as {@link #reduceLongRange} does. */
    public abstract double reduceLongRangeToDouble(
            long count, double identity, LongIndexTerm.OfDouble term, Combiner.OfDouble combiner);

    /**
     * As {@link #reduce(int, Object, IndexTerm, Combiner)}, for a count that may be beyond an {@code int}. Runs of
     * consecutive terms are then first combined from left to right. Their length depends on the count alone.
     */
    public abstract <R> R reduceLongRange(
            long count, R identity, LongIndexTerm<? extends R> term, Combiner<R> combiner);

    /**
     * As {@link #collect(int, Collect.Factory, Collect.IndexAccumulator, Collect.Merger)}, for a count that may be beyond an
     * {@code int}.
     */
    public abstract <A> A collectLongRange(
            long count,
            Collect.Factory<A> factory,
            Collect.LongIndexAccumulator<A> accumulator,
            Collect.Merger<A> merger);

    /**
     * Replaces each value with the combination of all values up to it, itself included. The grouping depends on the
     * length alone, so the results have the same bits on every device and in every run.
     *
     * @param values the values, changed in place
     * @param operator an associative function
     */
    public abstract LaunchStats scan(int[] values, PrefixOperator.OfInt operator);

    /** Scans {@code long} values, as {@link #scan(int[], PrefixOperator.OfInt)} does. */
    public abstract LaunchStats scan(long[] values, PrefixOperator.OfLong operator);

    /** Scans {@code float} values, as {@link #scan(int[], PrefixOperator.OfInt)} does. */
    public abstract LaunchStats scan(float[] values, PrefixOperator.OfFloat operator);

    /** Scans {@code double} values, as {@link #scan(int[], PrefixOperator.OfInt)} does. */
    public abstract LaunchStats scan(double[] values, PrefixOperator.OfDouble operator);

    /**
     * Begins a pipeline that runs on this device. It has the results, the encounter order and the exceptions of {@code
     * items.stream()}. Its functions run in parallel, so as in a parallel stream they must be stateless, and a
     * reduction's must be associative.
     *
     * <pre>{@code
     * List<Sale> top = gpu.stream(sales).filter(sale -> sale.units() > 0).sorted(byPrice).limit(10).toList();
     * }</pre>
     *
     * @param items they are read when the terminal operation begins
     */
    public abstract <T> Stream<T> stream(Collection<T> items);

    /** Begins a pipeline over an array's elements, as {@link #stream(Collection)} does. */
    public abstract IntStream stream(int[] values);

    /** Begins a pipeline over an array's elements, as {@link #stream(Collection)} does. */
    public abstract LongStream stream(long[] values);

    /** Begins a pipeline over an array's elements, as {@link #stream(Collection)} does. */
    public abstract DoubleStream stream(double[] values);

    /**
     * Begins a pipeline over the numbers from {@code start} up to, but not including, {@code end}, as {@link
     * #stream(Collection)} does. There are none unless the end is the greater.
     *
     * @throws IllegalArgumentException if there are more than 2<sup>31</sup> - 1
     */
    public abstract IntStream range(int start, int end);

    /** Sorts an array in place, as {@link java.util.Arrays#sort(int[])} does. A kept one stays on the device. */
    public abstract void sort(int[] values);

    /** Sorts {@code long} values, as {@link #sort(int[])} does. */
    public abstract void sort(long[] values);

    /** Sorts {@code float} values, as {@link #sort(int[])} does. Minus zero precedes zero, and NaNs come last. */
    public abstract void sort(float[] values);

    /** Sorts {@code double} values, as {@link #sort(float[])} does. */
    public abstract void sort(double[] values);

    /**
     * Runs tasks, and those that they add, in waves until none is left. All waves are one launch: the data stays on the
     * device between them, and a failure in any changes no host object.
     *
     * @param tasks the first wave, none of them null
     */
    public abstract <T> LaunchStats drain(List<? extends T> tasks, TaskKernel<T> kernel);

    /**
     * Runs tasks as {@link #drain(List, TaskKernel)} does, with a handler for those that are {@linkplain
     * TaskQueue#addForHost added for the host}. When the device has nothing left to run, the launch ends as any does.
     * The handler then runs those tasks on the calling thread, each once, and may read and change any object. The tasks
     * that it adds or sets free start the next launch. A launch that fails does not undo those before it.
     *
     * @param tasks the first wave, none of them null
     * @param kernel runs one task on the device
     * @param handler runs one task on the host
     * @return what the launches cost together
     */
    public abstract <T> LaunchStats drain(
            List<? extends T> tasks, TaskKernel<T> kernel, BiConsumer<? super T, TaskQueue<T>> handler);

    /**
     * Puts an object and all that it leads to on the device, where it stays between launches.
     *
     * @param root any object; an array is one root, whatever its elements
     * @return the data, which the caller closes
     * @throws DeviceException if it leads to a mutable object that this device keeps already
     */
    public abstract Resident keep(Object root);

    /**
     * Keeps several graphs together, as {@link #keep(Object)} does one. They may overlap.
     *
     * @return the data, which the caller closes
     */
    public abstract Resident keep(Object first, Object second, Object... more);

    /**
     * Begins a sequence of launches that is to be made many times. Each replay has this view's timeout and listener.
     *
     * @return an empty recording, which the caller closes
     */
    public abstract Recording record();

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
     * @param work ordinary host code that uses this device
     * @return the work's result, or what it throws
     */
    public abstract <T> CompletableFuture<T> async(Supplier<? extends T> work);

    /**
     * Waits for launches and asynchronous work that are under way, closes any {@link Resident}, then frees what the
     * device holds. A later launch throws {@link
     * IllegalStateException}. Closing twice does no harm.
     *
     * <p>A device is also closed, some time later, once the program can reach neither it nor a view or a {@code Resident}
     * of it.
     */
    @Override
    public abstract void close();

    @Override
    public String toString() {
        return name();
    }

    /** For implementations of {@code drain}. */
    protected static <T> TaskQueue<T> newTaskQueue() {
        return new TaskQueue<>();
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
