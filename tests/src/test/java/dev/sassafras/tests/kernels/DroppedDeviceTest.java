package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;

/** A device that nobody closes is closed once nothing can use it, and no sooner. */
@Timeout(value = 40, unit = TimeUnit.SECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DroppedDeviceTest {
    private static int increment(Device device, int[] values) {
        device.forEach(values.length, i -> values[i]++);
        return values[0];
    }

    private static void collectGarbage() throws InterruptedException {
        for (WeakReference<Object> probe = new WeakReference<>(new Object()); !probe.refersTo(null); ) {
            System.gc();
        }
        Thread.sleep(100);
    }

    private static Set<Thread> threadsOfDevices() {
        Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
        threads.removeIf(thread -> !thread.getName().matches("sassafras-(jvm|trim)"));
        return threads;
    }

    @OnEveryDevice
    void itsThreadsEndAndItsResidentDataComesDown(Device device) throws InterruptedException {
        int[] values = new int[3];
        Set<Thread> before = threadsOfDevices();
        Device own = Device.open(device.name());
        own.keep(values);
        increment(own, values);
        Set<Thread> started = threadsOfDevices();
        started.removeAll(before);
        assertFalse(started.isEmpty());
        own = null;
        while (started.stream().anyMatch(Thread::isAlive)) {
            collectGarbage();
        }
        assertEquals(1, values[2]);
    }

    @OnEveryDevice
    void aViewOrAResidentOrWorkKeepsItOpen(Device device) throws InterruptedException {
        int[] values = new int[1];
        try (Device view =
                Device.open(device.name()).withTimeout(Duration.ofMinutes(1)).withListener(stats -> {})) {
            collectGarbage();
            assertEquals(1, increment(view, values));
        }

        Device own = Device.open(device.name());
        try (Resident kept = own.keep(values)) {
            increment(own, values);
            own = null;
            collectGarbage();
            kept.download();
            assertEquals(2, values[0]);
        }

        CompletableFuture<Void> go = new CompletableFuture<>();
        CompletableFuture<Integer> work = incrementAfter(go, Device.open(device.name()), values);
        collectGarbage();
        go.complete(null);
        assertEquals(3, work.join());
    }

    private static CompletableFuture<Integer> incrementAfter(CompletableFuture<?> go, Device device, int[] values) {
        return device.async(() -> {
            go.join();
            return increment(device, values);
        });
    }
}
