package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;

/** Asynchronous launches, and one device under many threads. */
@SuppressWarnings("try") // Most need their Resident only to be closed.
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AsyncTest {
    private static final int THREADS = 6;
    private static final int ROUNDS = 40;

    private static final class Tally {
        final String name = "shared";
        int[] counts = new int[1];
    }

    private static LaunchStats addUnlessEndless(Device device, int[] values, int amount) {
        return device.forEach(values.length, i -> {
            do {
                values[i] += amount + 1;
            } while (amount < 0);
        });
    }

    private static <T> List<T> together(Device device, IntFunction<T> work) {
        List<CompletableFuture<T>> futures = IntStream.range(0, THREADS)
                .mapToObj(thread -> device.async(() -> work.apply(thread)))
                .toList();
        return futures.stream().map(CompletableFuture::join).toList();
    }

    @OnEveryDevice
    void anyKindOfLaunchGivesItsResultOrItsException(Device device) {
        CompletableFuture<Integer> sum = device.async(() -> device.reduceInt(100, 0, i -> i, Integer::sum));
        CompletableFuture<List<Integer>> failing = device.async(() -> device.map(3, i -> 6 / (i - 1)));
        CompletableFuture<List<Integer>> chained =
                sum.thenCompose(total -> device.async(() -> device.map(2, i -> total + i)));
        assertEquals(List.of(4950, 4951), chained.join());
        assertInstanceOf(
                ArithmeticException.class,
                assertThrows(CompletionException.class, failing::join).getCause());
    }

    @OnCompiledDevices
    void otherLaunchesEndWhileOneRunsAndCancellingStopsIt(Device device) throws InterruptedException {
        int[] endlessData = new int[1];
        int[] values = new int[3];
        addUnlessEndless(device, values, 0);
        Semaphore started = new Semaphore(0);
        CompletableFuture<LaunchStats> endless = device.async(() -> {
            started.release();
            return addUnlessEndless(device, endlessData, -2);
        });
        started.acquire();
        for (int round = 0; round < ROUNDS; round++) {
            addUnlessEndless(device, values, 0);
        }
        assertFalse(endless.isDone());
        assertTrue(endless.cancel(false));
        assertTrue(endless.isCancelled());
        assertArrayEquals(new int[] {0, ROUNDS + 1}, new int[] {endlessData[0], values[2]});
    }

    @OnCompiledDevices
    void aFutureThatTimesOutStopsItsKernel(Device device) {
        int[] values = new int[1];
        try (Device own = Device.open(device.name())) {
            CompletableFuture<LaunchStats> endless = own.async(() -> addUnlessEndless(own, values, -2));
            assertThrows(CompletionException.class, endless.orTimeout(200, TimeUnit.MILLISECONDS)::join);
        }
        assertEquals(0, values[0]);
    }

    @OnEveryDevice
    void workThatSucceedsAllTheSameIsNotCancelled(Device device) throws InterruptedException {
        Semaphore started = new Semaphore(0);
        CompletableFuture<String> stubborn = device.async(() -> {
            started.release();
            while (!Thread.interrupted()) {
                Thread.yield();
            }
            return "done";
        });
        started.acquire();
        assertFalse(stubborn.cancel(true));
        assertEquals("done", stubborn.getNow(null));
    }

    @OnEveryDevice
    void closingWaitsForWorkThatHasNotStarted(Device device) {
        int[][] values = new int[50][1];
        Device own = Device.open(device.name());
        for (int[] row : values) {
            own.async(() -> addUnlessEndless(own, row, 1));
        }
        own.close();
        assertEquals(100, IntStream.range(0, 50).map(row -> values[row][0]).sum());
        assertThrows(IllegalStateException.class, () -> own.async(() -> 1));
    }

    @OnEveryDevice
    void threadsKeepAndRewireDataOfTheirOwnBesideDataThatAllRead(Device device) {
        int[] table = {1, 2, 3};
        try (Resident common = device.keep(table)) {
            List<Integer> results = together(device, thread -> {
                Tally tally = new Tally();
                for (int round = 0; round < ROUNDS; round++) {
                    try (Resident own = device.keep(tally)) {
                        device.forEach(1, i -> tally.counts = new int[] {tally.counts[0] + tally.name.length()});
                        device.forEach(1, i -> tally.counts[0] += table[2] * thread);
                    }
                }
                return tally.counts[0] - ROUNDS * 3 * thread;
            });
            assertEquals(Collections.nCopies(THREADS, ROUNDS * 6), results);
        }
    }

    @OnEveryDevice
    void threadsThatWriteOneResidentLoseNothing(Device device) {
        Tally tally = new Tally();
        try (Resident data = device.keep(tally)) {
            together(device, thread -> {
                for (int round = 0; round < ROUNDS; round++) {
                    device.forEach(4, i -> {
                        synchronized (tally) {
                            tally.counts = new int[] {tally.counts[0] + 1};
                        }
                    });
                    data.download();
                }
                return thread;
            });
        }
        assertEquals(THREADS * ROUNDS * 4, tally.counts[0]);
    }
}
