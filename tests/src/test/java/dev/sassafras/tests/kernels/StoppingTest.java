package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.tests.OnCompiledDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Timeout;

/** Endless kernels. They are kept off {@code jvm}, where a thread cannot be ended. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoppingTest {
    private static final int THREADS = 200;

    /** Each kernel ends if its input is 1, and never if it is 0. */
    private static final class Work {
        final int[] marks = new int[THREADS];
        int input;
    }

    private static IndexKernel idling(Work work) {
        return i -> {
            work.marks[i] = 1;
            while (work.input == 0) {
                // Nothing here has an effect, which must not let the loop be deleted.
            }
        };
    }

    private static long branch(int depth, long seed) {
        return depth == 0 ? seed : branch(depth - 1, seed * 3) * branch(depth - 1, seed + 2);
    }

    private static void assertTimesOut(Device device, Function<Work, IndexKernel> kernel) {
        Work work = new Work();
        Device limited = device.withTimeout(Duration.ofMillis(200));
        DeviceException stopped =
                assertThrows(DeviceException.class, () -> limited.forEach(THREADS, kernel.apply(work)));
        assertInstanceOf(TimeoutException.class, stopped.getCause(), stopped::toString);
        assertUnchangedAndUsable(device, work, kernel.apply(work));
    }

    private static void assertUnchangedAndUsable(Device device, Work work, IndexKernel kernel) {
        assertArrayEquals(new int[THREADS], work.marks);
        work.input = 1;
        device.forEach(THREADS, kernel);
        assertEquals(1, work.marks[THREADS - 1]);
    }

    @OnCompiledDevices
    void aTimeoutEndsAnEmptyLoop(Device device) {
        assertTimesOut(device, StoppingTest::idling);
    }

    @OnCompiledDevices
    void aTimeoutEndsTheLoopsThatABlockRunsTogether(Device device) {
        Device limited = device.withTimeout(Duration.ofMillis(200));
        int trips = Integer.valueOf(1 << 29), step = Integer.valueOf(0), side = 130;
        float[] a = new float[side], b = new float[side], c = new float[side * side];
        Runnable product = () -> limited.forEach(side, side, (x, y) -> {
            for (int k = 0; k < trips; k++) {
                c[y * side + x] += a[y + k * step] * b[x + k * step];
            }
        });
        Runnable shortTrips = () -> limited.forEach(side, i -> {
            for (int again = 0; again < trips; again++) {
                for (int k = 0; k < trips; k++) {
                    c[i] += a[i + k * step];
                }
            }
        });
        Runnable longTrips = () -> limited.forEach(side, i -> {
            for (int j = 0; j < trips; j++) {
                float sum = 0;
                for (int k = 0; k < trips; k++) {
                    sum += a[i + k * step] * j;
                }
                c[i] += sum;
            }
        });
        for (Runnable launch : List.of(product, shortTrips, longTrips)) {
            DeviceException stopped = assertThrows(DeviceException.class, launch::run);
            assertInstanceOf(TimeoutException.class, stopped.getCause(), stopped::toString);
        }
    }

    @OnCompiledDevices
    void aTimeoutEndsALoopThatLooksCountedAndCatchesEverything(Device device) {
        assertTimesOut(device, work -> i -> {
            try {
                for (int k = Integer.MAX_VALUE; k <= Integer.MAX_VALUE - work.input; k++) {
                    work.marks[i] += k;
                }
            } catch (Throwable e) {
                work.marks[i] = 2;
            }
            work.marks[i] = 1;
        });
    }

    /** On any device, each of these would take minutes. */
    @OnCompiledDevices
    void aTimeoutEndsLongCountedLoops(Device device) {
        assertTimesOut(device, work -> i -> {
            double x = 0.5;
            for (int k = 0, steps = work.input == 0 ? Integer.MAX_VALUE : 0; k < steps; k++) {
                x = Math.cos(x) + 1e-9 * k;
            }
            work.marks[i] = x > 0 ? 1 : 2;
        });
        assertTimesOut(device, work -> i -> {
            double x = 3;
            int k = work.input == 0 ? Integer.MAX_VALUE : 1;
            do {
                x = 1 / Math.sqrt(x + k) + 1 / (x + 2);
            } while (--k != 0);
            work.marks[i] = x > 0 ? 1 : 2;
        });
    }

    @OnCompiledDevices
    void aTimeoutEndsVeryManyShortIndices(Device device) {
        Device limited = device.withTimeout(Duration.ofMillis(200));
        double[] found = new double[1];
        DeviceException stopped = assertThrows(
                DeviceException.class,
                () -> limited.forEach(Integer.MAX_VALUE, i -> {
                    double x = i;
                    for (int a = 0; a < 60; a++) {
                        for (int b = 0; b < 60; b++) {
                            x = Math.sqrt(x + a) / (b + 1.5);
                        }
                    }
                    if (x == Math.PI) {
                        found[0] = x;
                    }
                }));
        assertInstanceOf(TimeoutException.class, stopped.getCause(), stopped::toString);
    }

    /** A launch that went on unseen would keep the next one waiting. */
    @OnCompiledDevices
    void aTimeoutEndsIndicesThatOnlyAllocate(Device device) {
        Device limited = device.withTimeout(Duration.ofMillis(200));
        int[] seen = new int[64];
        DeviceException stopped = assertThrows(
                DeviceException.class,
                () -> limited.forEach(Integer.MAX_VALUE / 2, i -> {
                    int[] large = new int[20_000_000 + i % 64];
                    large[i % 1024] = 1;
                    seen[i % 64] = large[seen[1] & 1023];
                }));
        assertInstanceOf(TimeoutException.class, stopped.getCause(), stopped::toString);
        assertEquals(List.of(0, 1), device.map(2, i -> i));
    }

    /** Short runs of such a loop have code of their own, with no strips. */
    @OnCompiledDevices
    void loopsWhoseLengthIsLoadedKeepTheirTrips(Device device) {
        int[] ends = {0, 0, 1, 128, 256, 385, 380, 900, 70_000, Integer.MIN_VALUE, Integer.MIN_VALUE + 5};
        assertSameAsJava(device, on -> {
            long[] hashes = new long[ends.length - 1];
            on.forEach(hashes.length, i -> {
                long hash = i;
                int k = ends[i];
                for (int end = ends[i + 1]; k < end; k++) {
                    hash = hash * 31 + ends[k & 7];
                }
                hashes[i] = hash + k;
            });
            return hashes;
        });
    }

    /** The strips that let a loop stop must not change its trips, up to the ends of its counter's range. */
    @OnCompiledDevices
    void longLoopsKeepTheirTrips(Device device) {
        int[] firsts = {0, -70_001, Integer.MIN_VALUE + 7, Integer.MAX_VALUE - 300_007};
        int[] lengths = {0, 1, 4096, 16_384, 32_768, 32_769, 65_535, 300_000};
        assertSameAsJava(
                device,
                on -> on.map(firsts.length * lengths.length, i -> {
                    int first = firsts[i % firsts.length];
                    int end = first + lengths[i / firsts.length];
                    long hash = 0;
                    for (int k = first; k < end; k += 3) {
                        hash = hash * 31 + k;
                    }
                    for (int k = end; k > first; k--) {
                        hash = hash * 29 ^ k;
                    }
                    for (int k = first; k != end; k++) {
                        hash = hash * 23 - k;
                    }
                    for (long k = first; k <= end; k += 5) {
                        hash = hash * 19 + k;
                    }
                    int k = first;
                    do {
                        hash = hash * 17 + k;
                    } while (++k < end);
                    return hash;
                }));
    }

    private static void sum(Device device) {
        assertEquals(45, device.reduceInt(10, 0, i -> i, Integer::sum));
    }

    /** Enough threads to fill any device. */
    private static void occupy(Device device, Work work) {
        device.forEach(1 << 20, i -> {
            while (work.input == 0) {
                Thread.onSpinWait();
            }
        });
    }

    @OnCompiledDevices
    void aWaitBehindAnotherLaunchIsNoPartOfATimeout(Device device) throws InterruptedException {
        Work done = new Work();
        done.input = 1;
        occupy(device, done);
        sum(device);
        CompletableFuture<?> endless =
                device.async(() -> assertThrows(DeviceException.class, () -> occupy(device, new Work())));
        Thread.sleep(200);
        CompletableFuture<?> queued = device.async(() -> {
            sum(device.withTimeout(Duration.ofMillis(100)));
            return null;
        });
        Thread.sleep(400);
        endless.cancel(true);
        queued.join();
    }

    @OnCompiledDevices
    void kernelsStopWhileManyOtherLaunchesAreUnderWay(Device device) throws InterruptedException {
        AtomicInteger stopped = new AtomicInteger();
        AtomicInteger finished = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int k = 0; k < 8; k++) {
            Device view = k < 4 ? device : device.withTimeout(Duration.ofMillis(20));
            threads.add(new Thread(() -> {
                assertThrows(DeviceException.class, () -> view.forEach(THREADS, idling(new Work())));
                stopped.incrementAndGet();
            }));
        }
        for (int k = 0; k < 24; k++) {
            int worker = k;
            threads.add(new Thread(() -> {
                for (int round = 0; round < 10; round++) {
                    int[] squares = new int[1 + (worker * 7919 + round * 104_729) % 300_000];
                    device.forEach(squares.length, i -> squares[i] = i * i);
                    int last = squares.length - 1;
                    finished.addAndGet(squares[last] == last * last ? 1 : 0);
                }
            }));
        }
        threads.forEach(Thread::start);
        Thread.sleep(500);
        threads.subList(0, 4).forEach(Thread::interrupt);
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(List.of(8, 240), List.of(stopped.get(), finished.get()));
    }

    @OnCompiledDevices
    void aTimeoutEndsRecursionWithNoLoop(Device device) {
        assertTimesOut(device, work -> i -> work.marks[i] = (int) branch(63 - 63 * work.input, 1));
    }

    @OnCompiledDevices
    void aTimeoutEndsThreadsThatWaitForAMonitor(Device device) {
        assertTimesOut(device, work -> i -> {
            synchronized (work) {
                do {
                    work.marks[i]++;
                } while (work.input == 0);
            }
        });
    }

    @OnCompiledDevices
    void anInterruptEndsTheLaunch(Device device) {
        Work work = new Work();
        CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(Thread.currentThread()::interrupt);
        DeviceException stopped = assertThrows(DeviceException.class, () -> device.forEach(THREADS, idling(work)));
        assertTrue(Thread.interrupted());
        assertInstanceOf(InterruptedException.class, stopped.getCause(), stopped::toString);
        assertUnchangedAndUsable(device, work, idling(work));
    }

    @OnCompiledDevices
    void aFailureEndsEndlessThreadsAboveIt(Device device) {
        Work work = new Work();
        assertThrows(
                ArithmeticException.class,
                () -> device.forEach(THREADS, i -> {
                    while (i > 0 && work.input == 0) {
                        work.marks[i]++;
                    }
                    work.marks[i] = 1 / work.input;
                }));
    }
}
