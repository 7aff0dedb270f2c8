package dev.sassafras.tests.kernels;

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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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
