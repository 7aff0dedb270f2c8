package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;

/** What a launch that fails leaves in kept data, and how work that waits for such data is stopped. */
@SuppressWarnings("try") // Most need their Resident only to be closed.
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ResidentFailuresTest {
    private static final class State {
        volatile boolean isDone;
        int steps;
        int spins;
        State next;
    }

    private static void step(Device device, State state) {
        device.forEach(1, i -> state.steps++);
    }

    private static void spin(Device device, State state) {
        device.forEach(1, i -> {
            while (!state.isDone) {
                state.spins++;
            }
        });
    }

    @OnEveryDevice
    void earlierWorkStaysAndLaterLaunchesSeeWhatCameDown(Device device) {
        for (int length : new int[] {2, 100_000}) {
            int[] values = new int[length];
            State state = new State();
            int seen;
            try (Resident data = device.keep(values, state)) {
                device.forEach(length, i -> values[i] += state.steps + 1);
                assertThrows(
                        ArithmeticException.class,
                        () -> device.forEach(1, i -> {
                            state.steps = 50;
                            values[0] /= i;
                        }));
                seen = device.reduceInt(1, 0, i -> state.steps, Integer::sum);
                device.forEach(length, i -> values[i] += state.steps + 1);
            }
            assertEquals(List.of(seen, seen + 2), List.of(state.steps, values[length - 1]));
        }
    }

    @OnCompiledDevices
    void aFailedLaunchThatStoresReferencesIsUndone(Device device) {
        State state = new State();
        State guest = new State();
        int[] large = new int[100_000];
        try (Resident data = device.keep(state, large)) {
            step(device, state);
            assertThrows(
                    ArithmeticException.class,
                    () -> device.forEach(1, i -> {
                        state.next = guest;
                        large[99_999] = ++state.steps;
                        large[0] /= i;
                    }));
            assertThrows(
                    ArithmeticException.class,
                    () -> device.forEach(1, i -> {
                        guest.next = state;
                        large[99_999] = ++state.steps;
                        large[0] /= i;
                    }));
            assertEquals(List.of(true), device.map(1, i -> state.next == null));
            step(device, state);
        }
        assertEquals(List.of(2, 0), List.of(state.steps, large[99_999]));
        assertNull(state.next);
    }

    @OnCompiledDevices
    void aStoppedLaunchThatTakesLocksIsUndoneAndHoldsNone(Device device) {
        State state = new State();
        try (Resident data = device.keep(state)) {
            step(device, state);
            Device limited = device.withTimeout(Duration.ofMillis(100));
            DeviceException stop = assertThrows(
                    DeviceException.class,
                    () -> limited.forEach(40, i -> {
                        synchronized (state) {
                            state.steps++;
                            while (i == 39 && !state.isDone) {
                                state.spins++;
                            }
                        }
                    }));
            assertMentions(stop.getMessage(), "timeout");
            device.forEach(8, i -> {
                synchronized (state) {
                    state.steps++;
                }
            });
        }
        assertArrayEquals(new int[] {9, 0}, new int[] {state.steps, state.spins});
    }

    @OnCompiledDevices
    void timeoutsLoseNoWorkHoweverOftenTheLaunchIsRepeated(Device device) {
        State state = new State();
        try (Resident data = device.keep(state)) {
            for (int round = 0; round < 3; round++) {
                step(device, state);
                assertThrows(DeviceException.class, () -> spin(device.withTimeout(Duration.ofMillis(20)), state));
            }
        }
        assertEquals(3, state.steps);
    }

    @OnEveryDevice
    void anInterruptedThreadClosesItsDataAndLosesNothing(Device device) {
        State state = new State();
        int[] large = new int[1 << 20];
        DeviceException stop = assertThrows(DeviceException.class, () -> {
            try (Resident data = device.keep(state, large)) {
                device.forEach(large.length, i -> large[i] = i);
                step(device, state);
                Thread.currentThread().interrupt();
                step(device, state);
            }
        });
        assertTrue(Thread.interrupted());
        assertEquals(0, stop.getSuppressed().length);
        assertEquals(List.of(1, large.length - 1), List.of(state.steps, large[large.length - 1]));
    }

    @OnCompiledDevices
    void workThatWaitsForTheDataCanBeInterruptedAndCancelled(Device device) throws Exception {
        State state = new State();
        try (Resident data = device.keep(state)) {
            step(device, state);
            CompletableFuture<?> endless = device.async(() -> {
                spin(device, state);
                return null;
            });
            try {
                Thread.currentThread().interrupt();
                DeviceException refusal = awaitRefusal(data);
                assertSame(InterruptedException.class, refusal.getCause().getClass());
                assertInstanceOf(
                        InterruptedException.class,
                        assertThrows(DeviceException.class, data::close).getCause());
                assertTrue(Thread.interrupted());

                List<Runnable> waits = List.of(() -> step(device, state), data::download, data::upload, data::close);
                for (Runnable wait : waits) {
                    CompletableFuture<Thread> waiter = new CompletableFuture<>();
                    CompletableFuture<?> work = device.async(() -> {
                        waiter.complete(Thread.currentThread());
                        wait.run();
                        return null;
                    });
                    while (waiter.get().getState() == Thread.State.RUNNABLE) {
                        Thread.sleep(1);
                    }
                    assertTrue(work.cancel(true));
                }
            } finally {
                Thread.interrupted();
                endless.cancel(true);
            }
            step(device, state);
        }
        assertEquals(2, state.steps);
    }

    /** Downloads until the endless launch has the data. */
    private static DeviceException awaitRefusal(Resident data) {
        while (true) {
            try {
                data.download();
                Thread.yield();
            } catch (DeviceException refusal) {
                return refusal;
            }
        }
    }
}
