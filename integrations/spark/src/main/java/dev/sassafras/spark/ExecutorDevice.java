package dev.sassafras.spark;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.broadcast.Broadcast;

/** A device that all the tasks of an executor share, and that stays open as long as the executor lives. */
final class ExecutorDevice {
    /** A chain of causes may be a cycle. */
    private static final int MAX_CAUSES = 100;

    private static final Map<String, ExecutorDevice> BY_NAME = new HashMap<>();

    /** In local mode one JVM may hold one context after another, and each numbers its broadcasts from zero. */
    private static SparkEnv owner;

    private final Device device;
    private final BooleanSupplier isDead;
    private final KeptBroadcasts broadcasts;

    ExecutorDevice(Device device, BooleanSupplier isDead) {
        this.device = device;
        this.isDead = isDead;
        this.broadcasts = new KeptBroadcasts(device);
    }

    /** Null names the default device. */
    static synchronized ExecutorDevice named(String name) {
        if (owner != SparkEnv.get()) {
            BY_NAME.values().forEach(ExecutorDevice::close);
            BY_NAME.clear();
            owner = SparkEnv.get();
        }
        return BY_NAME.computeIfAbsent(name, ExecutorDevice::open);
    }

    private static ExecutorDevice open(String name) {
        Device device = name == null ? Device.open() : Device.open(name);
        return new ExecutorDevice(device, () -> device.name().contains("gpu") && !anyGpuCanBeOpened());
    }

    private void close() {
        try {
            device.close();
        } catch (DeviceException e) {
            System.getLogger("dev.sassafras")
                    .log(System.Logger.Level.WARNING, "Closing the device of an earlier Spark context failed", e);
        }
    }

    /** None can in a process whose context has died. */
    private static boolean anyGpuCanBeOpened() {
        return Device.list().stream().anyMatch(found -> found.name().startsWith("gpu"));
    }

    <B> KeptBroadcasts.Kept<B> acquire(Broadcast<B> broadcast) {
        return broadcasts.acquire(broadcast);
    }

    /** Spark ends an executor whose task throws a {@link VirtualMachineError}, and runs its tasks elsewhere. */
    <R> R use(Function<Device, R> work) {
        try {
            return work.apply(device);
        } catch (RuntimeException | Error e) {
            if (e instanceof DeviceException && isDead.getAsBoolean()) {
                throw new InternalError("The executor can no longer use " + device.name() + ", so it must end", e);
            }
            Throwable lack = lackOfRoomIn(e);
            if (lack == null) {
                throw e;
            }
            // Spark looks through causes, but not through what is suppressed.
            DeviceException failure = new DeviceException("A launch on " + device.name() + " failed with " + lack);
            failure.addSuppressed(e);
            throw failure;
        }
    }

    /** These say that the kernel wanted too much, and not that the executor's JVM is unsound. */
    private static Throwable lackOfRoomIn(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .filter(cause -> cause instanceof OutOfMemoryError || cause instanceof StackOverflowError)
                .findFirst()
                .orElse(null);
    }
}
