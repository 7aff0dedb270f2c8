package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.Shared;
import dev.sassafras.Warp;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;

/** Threads that wait for each other, also while some return, fail or hold monitors. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BarriersTest {
    private static final class State {
        volatile boolean isSet;
        int count;
    }

    /** Fails in a way that names the thread. */
    private static void failHere(int[] empty) {
        empty[Gpu.threadId()] = 1;
    }

    private static void assertFailsAt(int index, Device device, Grid grid, Kernel kernel) {
        Throwable failure = assertThrows(ArrayIndexOutOfBoundsException.class, () -> device.launch(grid, kernel));
        assertEquals("Index " + index + " out of bounds for length 0", failure.getMessage());
    }

    private static long churn(long seed, int steps) {
        long value = seed;
        for (int left = steps; left != 0; left = left > 1 ? left - 1 : 0) {
            value = value * 6364136223846793005L + 1;
        }
        return value;
    }

    private static int depthSum(int[] cells, int depth) {
        if (depth == 0) {
            return 0;
        }
        cells[Gpu.threadIdxX()] = depth * Gpu.threadIdxX();
        Gpu.barrier();
        int other = cells[cells.length - 1 - Gpu.threadIdxX()];
        Gpu.barrier();
        return other + depthSum(cells, depth - 1);
    }

    @OnEveryDevice
    void threadsMeetInRecursionBranchesAndHandlers(Device device) {
        int[] out = new int[70];
        int[] empty = {};
        device.launch(Grid.blocks(1).threads(70), () -> {
            int[] cells = Shared.ints(70);
            try {
                if (Gpu.threadId() % 3 == 0) {
                    failHere(empty);
                }
                out[Gpu.threadId()] = depthSum(cells, 10);
            } catch (ArrayIndexOutOfBoundsException e) {
                out[Gpu.threadId()] = -depthSum(cells, 10);
            }
        });
        assertArrayEquals(
                IntStream.range(0, 70)
                        .map(t -> (t % 3 == 0 ? -55 : 55) * (69 - t))
                        .toArray(),
                out);
    }

    @OnEveryDevice
    void aThreadMayHoldAMonitorAcrossABarrierThatOthersNeedLater(Device device) {
        State state = new State();
        device.launch(Grid.blocks(3).threads(40), () -> {
            if (Gpu.threadIdxX() == 39) {
                synchronized (state) {
                    Gpu.barrier();
                    state.count += 1000;
                }
            } else {
                Gpu.barrier();
                synchronized (state) {
                    state.count++;
                }
            }
        });
        assertEquals(3 * 1039, state.count);
    }

    @OnEveryDevice
    void aThreadMaySpinUntilALaterOneOfItsBlockHasRun(Device device) {
        State state = new State();
        device.launch(Grid.blocks(1).threads(40), () -> {
            if (Gpu.threadId() == 39) {
                state.count = 7;
                state.isSet = true;
            } else if (Gpu.threadId() == 0) {
                while (!state.isSet) {
                    // Waits.
                }
                state.count *= 6;
            }
        });
        assertEquals(42, state.count);
    }

    @OnEveryDevice
    void aBlockStopsAtTheBarrierAfterAFailureAndNotAtTheOneBefore(Device device) {
        int[] empty = {};
        Grid grid = Grid.blocks(2).threads(200);
        assertFailsAt(203, device, grid, () -> {
            Gpu.barrier();
            if (Gpu.threadId() == 203 || Gpu.threadId() > 300) {
                failHere(empty);
            }
            Gpu.barrier();
            if (Gpu.blockIdxX() == 1) {
                failHere(empty);
            }
        });
        // With shuffles too, a failure reaches the other threads by another way.
        assertFailsAt(203, device, grid, () -> {
            Gpu.barrier();
            if (Gpu.threadId() > 300 || Warp.shuffleDown(Gpu.threadId(), 1) == 204) {
                failHere(empty);
            }
            Gpu.barrier();
            if (Gpu.blockIdxX() == 1) {
                failHere(empty);
            }
        });
    }

    @OnEveryDevice
    void aSlowLaneDoesNotGiveUpWhileALowerOneNeedsItsValue(Device device) {
        int[] empty = {};
        long expected = churn(9, 100_000);
        assertFailsAt(5, device, Grid.blocks(1).threads(32), () -> {
            if (Gpu.threadId() == 5) {
                failHere(empty);
            }
            long value = churn(Gpu.threadId(), Gpu.threadId() == 9 ? 100_000 : 1);
            if (Warp.shuffle(value, 9) != expected) {
                failHere(empty);
            }
        });
    }

    @OnCompiledDevices
    void aFailureEndsHigherThreadsThatWouldNeverComeToTheBarrier(Device device) {
        int[] empty = {};
        State state = new State();
        assertFailsAt(3, device, Grid.blocks(3).threads(70), () -> {
            if (Gpu.threadId() == 3) {
                failHere(empty);
            }
            while (Gpu.threadId() > 3 && !state.isSet) {
                // Waits for what the failed thread was to do.
            }
            Gpu.barrier();
            failHere(empty);
        });
    }

    @OnEveryDevice
    void aTimeoutEndsThreadsThatMeetForEver(Device device) {
        State state = new State();
        Device limited = device.withTimeout(Duration.ofMillis(200));
        Kernel inBlocks = () -> {
            while (state.count == 0) {
                Gpu.barrier();
            }
        };
        Kernel inGrid = () -> {
            while (state.count == 0) {
                Gpu.gridBarrier();
            }
        };
        for (Kernel kernel : new Kernel[] {inBlocks, inGrid}) {
            DeviceException stopped = assertThrows(
                    DeviceException.class, () -> limited.launch(Grid.blocks(3).threads(40), kernel));
            assertInstanceOf(TimeoutException.class, stopped.getCause(), stopped::toString);
        }
    }

    /** Each round, every block but those that have returned passes its value on. */
    private record Relay(int[] values, int rounds) implements Kernel {
        @Override
        public void gpuMethod() {
            int block = Gpu.blockIdxX();
            boolean isLast = Gpu.threadIdxX() == Gpu.blockDimX() - 1;
            for (int round = 0; round < rounds && (isLast || round < Gpu.threadIdxX() % 3) && block != 1; round++) {
                int next = values[(block + 1) % Gpu.gridDimX()];
                Gpu.gridBarrier();
                if (isLast) {
                    values[block] = next + 1;
                }
                Gpu.gridBarrier();
            }
        }
    }

    @OnEveryDevice
    void theLargestGridThatFitsMeetsAndALargerOneIsRefusedWithThatNumber(Device device) {
        Grid block = Grid.blocks(1).threads(device.name().equals("jvm") ? 1000 : 100);
        int most = device.maxConcurrentBlocks(block, new Relay(new int[1], 0));
        // The JVM is slow to start thousands of threads.
        int blocks = device.name().equals("jvm") ? 3 : most;
        int[] values = IntStream.range(0, blocks).map(i -> 100 * i).toArray();
        int[] expected = values.clone();
        for (int round = 0; round < 4; round++) {
            int[] before = expected.clone();
            Arrays.setAll(expected, i -> i == 1 ? before[i] : before[(i + 1) % blocks] + 1);
        }
        device.launch(Grid.blocks(blocks).threads(block.threadsX()), new Relay(values, 4));
        assertArrayEquals(expected, values);

        Grid tooLarge = Grid.blocks(most + 1).threads(block.threadsX());
        device.launch(tooLarge, new Relay(new int[most + 1], 0));
        DeviceException refusal =
                assertThrows(DeviceException.class, () -> device.launch(tooLarge, new Relay(new int[most + 1], 1)));
        assertMentions(refusal.getMessage(), "gridBarrier", "at most " + most + " ");
    }

    @OnEveryDevice
    void otherBlocksRunOnUntilTheGridsNextBarrier(Device device) {
        int[] empty = {};
        assertFailsAt(45, device, Grid.blocks(4).threads(40), () -> {
            Gpu.gridBarrier();
            for (int round = 0; round < 3; round++) {
                if (Gpu.threadId() == 130 && round == 0 || Gpu.threadId() == 45 && round == 2) {
                    failHere(empty);
                }
                Gpu.barrier();
            }
            Gpu.gridBarrier();
            failHere(empty);
        });
    }

    /** The second warp fills two buffers in turn, and the first sums them. */
    private record Pipeline(int[] sums, int[] empty, int failingRound) implements Kernel {
        @Override
        public void gpuMethod() {
            int[] buffers = Shared.ints(2 * Warp.SIZE);
            for (int round = 0; round < 20; round++) {
                int full = round % 2;
                int free = 2 + full;
                if (Gpu.threadIdxX() >= Warp.SIZE) {
                    if (round >= 2) {
                        Gpu.arriveAndWait(free, 64);
                    }
                    if (round == failingRound && Gpu.threadId() == 40) {
                        failHere(empty);
                    }
                    buffers[full * Warp.SIZE + Warp.lane()] = round * Warp.lane();
                    Gpu.arrive(full, 64);
                } else {
                    Gpu.arriveAndWait(full, 64);
                    Atomics.add(sums, round, buffers[full * Warp.SIZE + 31 - Warp.lane()]);
                    if (round == failingRound && Gpu.blockIdxX() == 0) {
                        failHere(empty);
                    }
                    Gpu.arrive(free, 64);
                }
            }
        }
    }

    @OnEveryDevice
    void namedBarriersLetOneWarpFeedAnother(Device device) {
        int[] sums = new int[20];
        Grid grid = Grid.blocks(3).threads(64);
        device.launch(grid, new Pipeline(sums, new int[0], -1));
        assertArrayEquals(IntStream.range(0, 20).map(round -> 3 * 496 * round).toArray(), sums);
        assertFailsAt(40, device, grid, new Pipeline(sums, new int[0], 7));
        assertThrows(
                IllegalArgumentException.class,
                () -> device.launch(Grid.blocks(1).threads(63), new Pipeline(sums, new int[0], -1)));
    }

    private static void assertReported(Device device, Kernel kernel, String wait) {
        DeviceException report = assertThrows(
                DeviceException.class, () -> device.launch(Grid.blocks(2).threads(40), kernel));
        assertMentions(report.getMessage(), "can never be reached by all", wait);
    }

    @OnEveryDevice
    void aBarrierThatNotAllCanReachIsReported(Device device) {
        assumeFalse(device.name().startsWith("gpu"), "a GPU cannot tell");
        State state = new State();
        assertReported(
                device,
                () -> {
                    synchronized (state) {
                        Gpu.barrier();
                    }
                },
                "for a monitor");
        assertReported(
                device,
                () -> {
                    if (Gpu.threadIdxX() == 7) {
                        Warp.ballot(true);
                    }
                    Gpu.barrier();
                },
                "in a Warp call");
        assertReported(
                device,
                () -> {
                    if (Gpu.threadIdxX() != 7) {
                        Gpu.arriveAndWait(3, 40);
                    }
                },
                "named barrier");
    }

    @OnEveryDevice
    void aBlocksBarrierDoesNotMeetTheGrids(Device device) {
        assertReported(
                device,
                () -> {
                    if (Gpu.threadIdxX() == 7) {
                        Gpu.barrier();
                    }
                    Gpu.gridBarrier();
                },
                "at the grid's barrier");
    }
}
