package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Resident;
import dev.sassafras.TaskKernel;
import dev.sassafras.TaskQueue;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

class TasksTest {
    /** Runs twice, unless it is a leaf: first it splits, and then, as its own continuation, it adds up. */
    private static final class Fibonacci {
        final int n;
        Fibonacci left;
        Fibonacci right;
        long value;

        Fibonacci(int n) {
            this.n = n;
        }

        void run(TaskQueue<Fibonacci> queue, boolean leavesGoToHost) {
            if (n < 2) {
                value = n;
            } else if (left == null) {
                left = start(n - 1, queue, leavesGoToHost);
                right = start(n - 2, queue, leavesGoToHost);
                queue.then(this);
            } else {
                value = left.value + right.value;
                left = right = null;
            }
        }

        static Fibonacci start(int n, TaskQueue<Fibonacci> queue, boolean leavesGoToHost) {
            Fibonacci child = new Fibonacci(n);
            if (leavesGoToHost && n == 1) {
                queue.addForHost(child);
            } else {
                queue.add(child);
            }
            return child;
        }
    }

    private interface Step {
        void run(TaskQueue<Step> queue);
    }

    private record Countdown(int[] log, int left) implements Step {
        @Override
        public void run(TaskQueue<Step> queue) {
            if (left > 0) {
                queue.add(new Countdown(log, left - 1));
                queue.then(next -> log[++log[0]] = left);
            }
        }
    }

    @OnEveryDevice
    void aContinuationWaitsForAllDescendants(Device device) {
        List<Fibonacci> roots = List.of(new Fibonacci(1), new Fibonacci(20), new Fibonacci(7));
        device.drain(roots, (task, queue) -> task.run(queue, false));
        assertEquals(
                List.of(1L, 6765L, 13L), roots.stream().map(root -> root.value).toList());
    }

    @OnEveryDevice
    void tasksMayBeLambdasAndNestDeeperThanAStack(Device device) {
        int[] log = new int[601];
        device.drain(List.of(new Countdown(log, 600)), Step::run);
        assertEquals(600, log[0]);
        for (int i = 1; i < log.length; i++) {
            assertEquals(i, log[i]);
        }
    }

    @OnEveryDevice
    void theHandlersTasksAreWaitedForLikeAnyChild(Device device) {
        Fibonacci root = new Fibonacci(10);
        Thread caller = Thread.currentThread();
        device.drain(List.of(root), (task, queue) -> task.run(queue, true), (task, queue) -> {
            assertSame(caller, Thread.currentThread());
            task.value = 1000;
        });
        assertEquals(55_000, root.value);
    }

    @OnEveryDevice
    void theHandlerAndTheDeviceTakeTurns(Device device) {
        int[] cell = {1};
        List<Integer> seen = new ArrayList<>();
        device.drain(
                List.of(3),
                (turns, queue) -> {
                    cell[0] *= 10;
                    if (turns > 0) {
                        queue.addForHost(turns);
                    }
                },
                (turns, queue) -> {
                    seen.add(cell[0]++);
                    queue.then(turns - 1);
                });
        assertEquals(List.of(10, 110, 1110), seen);
        assertEquals(11_110, cell[0]);
    }

    /** There are more tasks than a launch first has room for, and on {@code cpu} more objects too. */
    @OnCompiledDevices
    void aRerunRepeatsNothingThatCanBeSeen(Device device) {
        int[] leaves = new int[1];
        List<Integer> handled = new ArrayList<>();
        device.drain(
                List.of(new int[] {20}),
                (depth, queue) -> {
                    if (depth[0] >= 19) {
                        queue.addForHost(depth);
                    }
                    if (depth[0] == 0) {
                        Atomics.add(leaves, 0, 1);
                    } else {
                        queue.add(new int[] {depth[0] - 1});
                        queue.add(new int[] {depth[0] - 1});
                    }
                },
                (depth, queue) -> handled.add(depth[0]));
        assertEquals(1 << 20, leaves[0]);
        assertEquals(List.of(19, 19, 20), handled.stream().sorted().toList());
    }

    @OnCompiledDevices
    void aRerunStartsFromTheSameResidentData(Device device) {
        int[] runs = new int[1];
        try (Resident data = device.keep(runs)) {
            device.drain(List.of("split"), (task, queue) -> {
                if (Atomics.add(runs, 0, 1) < 600_000) {
                    queue.add(task);
                    queue.add(task);
                }
            });
            data.download();
            assertEquals(1_200_001, runs[0]);
        }
    }

    @OnEveryDevice
    void tasksAreNumberedWaveAfterWave(Device device) {
        char[] names = new char[5];
        device.drain(List.of('a', 'b'), (name, queue) -> {
            names[Gpu.threadId()] = name;
            if (name == 'b') {
                queue.add('c');
                queue.add('c');
                queue.then('d');
            }
        });
        assertEquals("abccd", new String(names));
    }

    @OnCompiledDevices
    void aFailureInALateWaveChangesNothing(Device device) {
        int[] marks = new int[5];
        Exception thrown = assertThrows(
                ArrayIndexOutOfBoundsException.class,
                () -> device.drain(List.of(0), (place, queue) -> {
                    marks[place] = 1;
                    queue.add(place + 1);
                }));
        assertEquals("Index 5 out of bounds for length 5", thrown.getMessage());
        assertArrayEquals(new int[5], marks);
    }

    @OnEveryDevice
    void aTimeoutEndsWavesThatNeverEnd(Device device) {
        Device limited = device.withTimeout(Duration.ofMillis(100));
        Exception stopped = assertThrows(
                DeviceException.class, () -> limited.drain(List.of("again"), (task, queue) -> queue.then(task)));
        assertInstanceOf(TimeoutException.class, stopped.getCause());
    }

    @OnEveryDevice
    void aMisusedQueueSaysHow(Device device) {
        List<TaskQueue<Integer>> leaked = new ArrayList<>();
        TaskKernel<Integer> kernel = (task, queue) -> {
            switch (task) {
                case 0 -> queue.add(null);
                case 1 -> queue.addForHost(task);
                case 2 -> {
                    queue.then(3);
                    queue.then(3);
                }
                default -> leaked.add(queue);
            }
        };
        assertThrows(NullPointerException.class, () -> device.drain(List.of(0), kernel));
        assertMisuse(
                "A task was added for the host, but the launch has no handler", () -> device.drain(List.of(1), kernel));
        assertMisuse("The task has named a continuation already", () -> device.drain(List.of(2), kernel));
        device.drain(List.of(3), kernel);
        TaskQueue<Integer> queue = leaked.get(0);
        assertMisuse("A task queue was used outside a task", () -> queue.add(1));
        assertMisuse("A task queue was used outside a task", () -> device.forEach(1, queue::add));
    }

    private static void assertMisuse(String message, Runnable call) {
        assertEquals(
                message, assertThrows(IllegalStateException.class, call::run).getMessage());
    }
}
