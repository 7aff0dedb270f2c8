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
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.logging.Logger;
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

    /** Work that has started, and goes on with the given code once it has been interrupted. */
    private static CompletableFuture<String> afterInterrupt(Device device, Supplier<String> rest) {
        Semaphore started = new Semaphore(0);
        CompletableFuture<String> future = device.async(() -> {
            started.release();
            while (!Thread.interrupted()) {
                LockSupport.park();
            }
            return rest.get();
        });
        started.acquireUninterruptibly();
        return future;
    }

    /** Each way to complete a future from outside, by the outcome that it asks for. */
    private static Map<String, Consumer<CompletableFuture<String>>> endings() {
        return Map.of(
                "CancellationException", future -> future.cancel(true),
                "TimeoutException", future -> future.orTimeout(1, TimeUnit.MILLISECONDS),
                "IOException", future -> future.completeExceptionally(new IOException()),
                "given", future -> future.complete("given"),
                "late", future -> future.completeOnTimeout("late", 1, TimeUnit.MILLISECONDS),
                "supplied", future -> future.completeAsync(() -> "supplied"));
    }

    private static String outcome(CompletableFuture<String> future) {
        return future.exceptionally(failure -> failure.getClass().getSimpleName())
                .join();
    }

    @OnEveryDevice
    void workThatSucceedsAllTheSameGivesItsResult(Device device) {
        endings().forEach((asked, ending) -> {
            int[] values = new int[1];
            CompletableFuture<String> stubborn = afterInterrupt(device, () -> {
                addUnlessEndless(device, values, 0);
                return "done";
            });
            ending.accept(stubborn);
            assertEquals("done 1", outcome(stubborn) + " " + values[0], asked);
        });
        assertFalse(afterInterrupt(device, () -> "done").cancel(true));
        assertFalse(afterInterrupt(device, () -> "done").complete("given"));
    }

    @OnEveryDevice
    void aFutureIsDoneOnlyOnceItsWorkHasStopped(Device device) {
        AtomicBoolean hasStopped = new AtomicBoolean();
        Supplier<String> slowToFail = () -> {
            LockSupport.parkNanos(1);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(30));
            hasStopped.set(true);
            throw new IllegalStateException();
        };
        endings().forEach((asked, ending) -> {
            CompletableFuture<String> future = afterInterrupt(device, slowToFail);
            CompletableFuture<Boolean> wasInTime = future.handle((value, failure) -> hasStopped.getAndSet(false));
            ending.accept(future);
            assertEquals(asked + " true", outcome(future) + " " + wasInTime.join());
        });
        CompletableFuture<String> forced = afterInterrupt(device, slowToFail);
        forced.obtrudeValue("forced");
        assertEquals("forced true", outcome(forced) + " " + hasStopped.get());
        assertTrue(afterInterrupt(device, slowToFail).complete("given"));
    }

    @OnEveryDevice
    void workThatIsSlowToStopHoldsUpNoOtherTimeout(Device device) {
        CompletableFuture<String> stubborn = afterInterrupt(
                device,
                () -> new CompletableFuture<String>()
                        .completeOnTimeout("in time", 1, TimeUnit.MILLISECONDS)
                        .join());
        assertEquals("in time", stubborn.orTimeout(1, TimeUnit.MILLISECONDS).join());
    }

    private static int nested(Device device, int depth, Function<CompletableFuture<Integer>, Integer> await) {
        return depth == 0
                ? device.reduceInt(4, 0, i -> i, Integer::sum)
                : await.apply(device.async(() -> 1 + nested(device, depth - 1, await)));
    }

    @OnEveryDevice
    void workNestsToAnyDepth(Device device) {
        assertEquals(2006, nested(device, 2000, CompletableFuture::join));
        assertEquals(
                106, nested(device, 100, future -> future.thenApply(sum -> sum).join()));
    }

    @OnEveryDevice
    void workMayWaitForWorkThatIsQueuedBehindIt(Device device) {
        CompletableFuture<Integer> last = new CompletableFuture<>();
        List<CompletableFuture<Integer>> waiting = IntStream.range(0, 100)
                .mapToObj(unused -> device.async(() -> last.join() + nested(device, 0, null)))
                .toList();
        device.async(() -> last.complete(1));
        assertEquals(700, waiting.stream().mapToInt(CompletableFuture::join).sum());
    }

    @OnEveryDevice
    void stoppingWorkStopsTheWorkThatItJoins(Device device) {
        CompletableFuture<CompletableFuture<String>> inner = new CompletableFuture<>();
        CompletableFuture<String> outer = device.async(() -> {
            inner.complete(afterInterrupt(device, () -> {
                throw new IllegalStateException();
            }));
            return inner.join().join();
        });
        inner.join();
        assertTrue(outer.cancel(true));
        assertTrue(inner.join().isCancelled());
    }

    @OnEveryDevice
    void aListenerThatThrowsIsLoggedAndTheLaunchGivesItsResult(Device device) {
        List<Throwable> logged = new ArrayList<>();
        Error thrown = new AssertionError();
        Logger logger = Logger.getLogger("dev.sassafras");
        logger.setFilter(entry -> !logged.add(entry.getThrown()));
        try {
            Device heard = device.withListener(stats -> {
                throw thrown;
            });
            assertEquals(6, nested(heard, 0, null));
        } finally {
            logger.setFilter(null);
        }
        assertEquals(List.of(thrown), logged);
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
