package dev.sassafras;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.internal.Throwables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JvmDeviceTest {
    private final Device device = Device.open("jvm");

    @AfterEach
    void close() {
        device.close();
    }

    @Test
    void eachPointRunsOnceAndKnowsItsIndex() {
        int[] seen = new int[37 * 91];
        device.forEach(37, 91, (x, y) -> seen[y * 37 + x] += Gpu.threadId() + 1);
        assertArrayEquals(IntStream.rangeClosed(1, seen.length).toArray(), seen);
        assertThrows(IllegalStateException.class, Gpu::threadId);
    }

    @Test
    void mapKeepsOrderAndNulls() {
        List<Integer> lengths = device.map(Arrays.asList("a", null, "ccc"), s -> s == null ? null : s.length());
        assertEquals(Arrays.asList(1, null, 3), lengths);
        assertInstanceOf(ArrayList.class, lengths);
        assertEquals(List.of(0, 1, 4), device.map(3, i -> i * i));
        assertEquals(List.of(), device.map(0, i -> i));
    }

    @Test
    void theLowestFailureWinsThoughItComesLast() {
        RuntimeException thrown = assertThrows(
                RuntimeException.class,
                () -> device.forEach(10_000, i -> {
                    if (i == 3) {
                        LockSupport.parkNanos(20_000_000);
                    }
                    if (i == 3 || i > 5000) {
                        throw new IllegalStateException("at " + i);
                    }
                }));
        assertEquals("at 3", thrown.getMessage());
    }

    @Test
    void aFailureDoesNotWaitForHigherIndices() {
        assertThrows(
                ArithmeticException.class,
                () -> device.forEach(2, i -> {
                    if (i == 0) {
                        throw new ArithmeticException();
                    }
                    waitForInterrupt();
                }));
    }

    @Test
    void aCheckedExceptionComesOutAsItself() {
        IOException failure = new IOException();
        assertSame(failure, assertThrows(IOException.class, () -> device.forEach(1, i -> Throwables.rethrow(failure))));
    }

    @Test
    void aTimeoutEndsTheLaunchAndLeavesTheDeviceUsable() {
        Device hurried = device.withTimeout(Duration.ofMillis(10));
        DeviceException thrown = assertThrows(DeviceException.class, () -> hurried.forEach(9, i -> waitForInterrupt()));
        assertInstanceOf(TimeoutException.class, thrown.getCause());
        assertEquals(List.of(false), device.map(1, i -> Thread.currentThread().isInterrupted()));
    }

    @Test
    void anInterruptEndsTheLaunchAndIsKept() {
        Thread caller = Thread.currentThread();
        DeviceException thrown = assertThrows(
                DeviceException.class,
                () -> device.forEach(1, i -> {
                    caller.interrupt();
                    waitForInterrupt();
                }));
        assertTrue(Thread.interrupted());
        assertInstanceOf(InterruptedException.class, thrown.getCause());
    }

    @Test
    void badCallsAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> device.forEach(-1, i -> {}));
        assertThrows(IllegalArgumentException.class, () -> device.forEach(0, -1, (x, y) -> {}));
        assertThrows(IllegalArgumentException.class, () -> device.forEach(65536, 32768, (x, y) -> {}));
        assertThrows(IllegalArgumentException.class, () -> device.withTimeout(Duration.ZERO));
        assertThrows(NullPointerException.class, () -> device.run(Arrays.<Kernel>asList(() -> {}, null)));
        assertThrows(DeviceException.class, () -> Device.open("gpu:-1"));
        device.close();
        assertThrows(IllegalStateException.class, () -> device.forEach(0, i -> {}));
    }

    private static void waitForInterrupt() {
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
    }
}
