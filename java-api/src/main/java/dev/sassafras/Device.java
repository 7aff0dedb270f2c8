package dev.sassafras;

import dev.sassafras.internal.Backend;
import dev.sassafras.internal.Backends;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Measurements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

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
    private final Duration timeout;

    private Device(Backend backend, Duration timeout) {
        this.backend = backend;
        this.timeout = timeout;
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
        return new Device(Backends.openDefault(), null);
    }

    /**
     * Opens a device by name, and never another in its place.
     *
     * @param name {@code gpu}, {@code gpu:N}, {@code cpu} (compiled code on the processor's cores) or {@code jvm} (the
     *     Java methods themselves)
     * @return the device, which the caller closes
     * @throws DeviceException if there is no such device, or it cannot be opened
     */
    public static Device open(String name) {
        return new Device(Backends.open(Objects.requireNonNull(name, "name")), null);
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
        return new Device(backend, timeout);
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
        return execute(Launch.forEach(count, kernel));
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
        return execute(Launch.forEach(width, height, kernel));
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
        return execute(Launch.forEach(items, kernel));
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
        return collect(Launch.map(items, function));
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
        return collect(Launch.map(count, function));
    }

    /**
     * Runs each job of a list in a thread of its own. The jobs may be of different classes.
     *
     * @param jobs the jobs, none of them null
     * @return what the launch cost
     */
    public LaunchStats run(List<? extends Kernel> jobs) {
        return execute(Launch.run(jobs));
    }

    /**
     * Waits for launches that are under way, then frees what the device holds. A later launch throws {@link
     * IllegalStateException}. Closing twice does no harm.
     */
    @Override
    public void close() {
        backend.close();
    }

    @Override
    public String toString() {
        return name();
    }

    private LaunchStats execute(Launch launch) {
        backend.enter();
        try {
            return launch.size() == 0 ? Measurements.NONE : backend.execute(launch, new Deadline(timeout));
        } finally {
            backend.leave();
        }
    }

    @SuppressWarnings("unchecked") // The function's type says what it put in the array.
    private <R> List<R> collect(Launch launch) {
        execute(launch);
        return new ArrayList<>((List<R>) Arrays.asList(launch.results()));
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
