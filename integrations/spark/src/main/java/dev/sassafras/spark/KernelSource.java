package dev.sassafras.spark;

import dev.sassafras.Device;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;

/**
 * How a task comes by its kernel.
 *
 * @param <K> the kernel's interface
 */
interface KernelSource<K> extends Serializable {
    /** Makes the kernel ready on the device, until the task ends. */
    Launcher<K> open(ExecutorDevice device, TaskContext task);

    static <K> KernelSource<K> of(K kernel) {
        Objects.requireNonNull(kernel, "function");
        return (device, task) -> new Launcher<>(device, kernel);
    }

    static <B, K> KernelSource<K> of(Broadcast<B> broadcast, Function<B, K> maker) {
        Objects.requireNonNull(broadcast, "broadcast");
        Objects.requireNonNull(maker, "function");
        return (device, task) -> {
            KeptBroadcasts.Kept<B> kept = device.acquire(broadcast);
            task.addTaskCompletionListener((TaskCompletionListener) ended -> kept.release());
            K kernel;
            try {
                kernel = maker.call(kept.value());
            } catch (Exception e) {
                // Spark's own functions may throw checked exceptions, and fail the task with them.
                throw KernelSource.<RuntimeException>unchecked(e);
            }
            // Only now, since the function may have filled a cache in the value.
            device.use(open -> kept.makeResident());
            return new Launcher<>(device, kernel);
        };
    }

    @SuppressWarnings("unchecked") // The cast is erased, which is the point.
    private static <E extends Exception> E unchecked(Exception exception) throws E {
        throw (E) exception;
    }

    /** A kernel on its device. */
    record Launcher<K>(ExecutorDevice device, K kernel) {
        <R> R launch(BiFunction<Device, K, R> launch) {
            return device.use(open -> launch.apply(open, kernel));
        }
    }
}
