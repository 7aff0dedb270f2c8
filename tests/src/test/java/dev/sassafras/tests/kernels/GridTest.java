package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.Resident;
import dev.sassafras.Shared;
import dev.sassafras.Warp;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Shapes, shared arrays and warps. The case {@code grid/Blocks} has more of them. */
class GridTest {
    private static void assertEach(int[] actual, IntUnaryOperator expected) {
        assertArrayEquals(IntStream.range(0, actual.length).map(expected).toArray(), actual);
    }

    private static void assertRefused(Executable launch, String... pieces) {
        assertMentions(assertThrows(DeviceException.class, launch).getMessage(), pieces);
    }

    private static Kernel counting(int[] counts) {
        return () -> counts[Gpu.threadId()]++;
    }

    @OnEveryDevice
    void theIndexCountsThreadsThenBlocksWithXFastest(Device device) {
        int[] out = new int[2 * 3 * 2 * 5 * 2 * 3];
        device.launch(Grid.blocks(2, 3, 2).threads(5, 2, 3), () -> {
            int block = (Gpu.blockIdxZ() * Gpu.gridDimY() + Gpu.blockIdxY()) * Gpu.gridDimX() + Gpu.blockIdxX();
            int row = (block * Gpu.blockDimZ() + Gpu.threadIdxZ()) * Gpu.blockDimY() + Gpu.threadIdxY();
            out[Gpu.threadId()] = (row * Gpu.blockDimX() + Gpu.threadIdxX()) * Gpu.gridDimZ();
        });
        assertEach(out, i -> 2 * i);
    }

    @OnEveryDevice
    void anEmptyGridDoesNothingAndAnImpossibleOneIsRefusedWithTheLimit(Device device) {
        int[] counts = new int[1024];
        Kernel kernel = counting(counts);
        device.launch(Grid.blocks(0).threads(32), kernel);
        device.launch(Grid.blocks(4).threads(32, 0), kernel);
        assertThrows(IllegalArgumentException.class, () -> Grid.blocks(2, -1));
        assertThrows(IllegalArgumentException.class, () -> Grid.blocks(2).threads(-32));
        assertThrows(
                IllegalArgumentException.class,
                () -> device.launch(Grid.blocks(1 << 21).threads(1024), kernel));
        assertRefused(() -> device.launch(Grid.blocks(1).threads(33, 32), kernel), "1024", "1056");
        assertRefused(() -> device.launch(Grid.blocks(1).threads(1, 1, 65), kernel), "64", "65");
        assertRefused(() -> device.launch(Grid.blocks(1, 65536).threads(1), kernel), "65535");
        device.launch(Grid.blocks(1).threads(4, 4, 64), kernel);
        assertEach(counts, i -> 1);
    }

    @OnEveryDevice
    void runTakesAKernelUnlessItUsesItsBlock(Device device) {
        int[] counts = new int[2];
        Kernel waiting = () -> Gpu.barrier();
        device.run(List.of(counting(counts), counting(counts)));
        assertEach(counts, i -> 1);
        assertRefused(() -> device.run(List.of(waiting)), "Gpu.barrier", "launch");
        assertRefused(() -> device.run(List.of(counting(counts), waiting)), "Gpu.barrier", "launch");
    }

    private record Eight(long a, long b, long c, long d, long e, long f, long g, long h) {
        static Eight of(long[] v, int i) {
            return new Eight(v[i], v[i + 1], v[i + 2], v[i + 3], v[i + 4], v[i + 5], v[i + 6], v[i + 7]);
        }

        long mix(long seed) {
            return (((seed * a ^ b) * c ^ d) * e ^ f) * g ^ h;
        }
    }

    /** Forty values that live across a barrier take more registers than each of 1024 threads can have. */
    @OnEveryDevice
    void aFullBlockRunsAKernelThatWantsManyRegisters(Device device) {
        long[] before = new Random(1).longs(1024 + 40).toArray();
        long[] values = before.clone();
        device.launch(Grid.blocks(1).threads(1024), () -> {
            int t = Gpu.threadId();
            Eight first = Eight.of(values, t);
            Eight second = Eight.of(values, t + 8);
            Eight third = Eight.of(values, t + 16);
            Eight fourth = Eight.of(values, t + 24);
            Eight fifth = Eight.of(values, t + 32);
            Gpu.barrier();
            values[t] = fifth.mix(fourth.mix(third.mix(second.mix(first.mix(values[t])))));
        });
        for (int t = 0; t < 1024; t++) {
            long expected = before[t];
            for (int k = 0; k < 40; k += 8) {
                expected = Eight.of(before, t + k).mix(expected);
            }
            assertEquals(expected, values[t]);
        }
    }

    /** Gives the length, plus what the thread at the other end of the block has stored. */
    private static int mirror(int[] cells) {
        int t = Gpu.threadIdxX();
        cells[cells.length - 1 - t] += t;
        Gpu.barrier();
        return cells.length + cells[cells.length - Gpu.blockDimX() + t];
    }

    @OnEveryDevice
    void aSharedLengthMayComeFromTheShapeAFieldOrAnyCode(Device device) {
        for (int length : new int[] {70, 12_000, 45}) {
            int[] out = new int[90];
            int[] table = {0, length};
            device.launch(
                    Grid.blocks(2).threads(45),
                    () -> out[Gpu.threadId()] = mirror(Shared.ints(2 * Gpu.blockDimX() + 1)));
            assertEach(out, i -> 91 + 44 - i % 45);
            device.launch(Grid.blocks(2).threads(45), () -> out[Gpu.threadId()] = mirror(Shared.ints(length)));
            assertEach(out, i -> length + 44 - i % 45);
            device.launch(
                    Grid.blocks(2).threads(45),
                    () -> out[Gpu.threadId()] += mirror(Shared.ints(table[1])) + Shared.bytes(table[0]).length);
            assertEach(out, i -> 2 * (length + 44 - i % 45));
        }
    }

    private static Kernel sharing(int length, int limit, int[] out) {
        return () -> out[Gpu.threadId()] = length > limit ? -1 : mirror(Shared.ints(length));
    }

    @OnEveryDevice
    void tooMuchSharedMemoryIsRefusedWithTheLimitOnlyIfItIsUsed(Device device) {
        Grid grid = Grid.blocks(1).threads(2);
        int[] out = new int[2];
        assertRefused(
                () -> device.launch(grid, () -> out[0] = mirror(Shared.ints(1 << 20))), "shared memory", "at most");
        assertRefused(
                () -> device.launch(grid, sharing(Integer.MAX_VALUE, Integer.MAX_VALUE, out)),
                "shared memory",
                "at most");
        device.launch(grid, sharing(1 << 20, 1000, out));
        assertEach(out, i -> -1);
        // More than a card gives without being asked.
        device.launch(grid, sharing(15_000, 15_000, out));
        assertEach(out, i -> 15_001 - i);
        assertEquals(
                "-3",
                assertThrows(NegativeArraySizeException.class, () -> device.launch(grid, sharing(-3, 0, out)))
                        .getMessage());
    }

    @OnEveryDevice
    void aSharedLengthThatDiffersBetweenThreadsIsRefused(Device device) {
        int[] out = new int[2];
        assertRefused(
                () -> device.launch(
                        Grid.blocks(1).threads(2), () -> out[0] = mirror(Shared.ints(5 + Gpu.threadIdxX()))),
                "same length",
                "5 and 6");
    }

    @OnEveryDevice
    void findingOutASharedLengthChangesResidentDataOnce(Device device) {
        int[] counts = new int[8];
        int[] length = {20};
        Resident kept = device.keep(counts);
        try (kept) {
            device.launch(Grid.blocks(2).threads(4), () -> {
                counts[Gpu.threadId()]++;
                Gpu.barrier();
                counts[Gpu.threadId()] += mirror(Shared.ints(length[0]));
            });
        }
        assertEach(counts, i -> 1 + 20 + 3 - i % 4);
    }

    private record Tile(int[] cells) {}

    @OnEveryDevice
    void aSharedArrayIsAnOrdinaryArray(Device device) {
        Object[] others = {"text"};
        String[] seen = new String[2];
        int[][] copies = new int[2][];
        device.launch(Grid.blocks(2).threads(40), () -> {
            Tile tile = new Tile(Shared.ints(3));
            Object either = Gpu.threadIdxX() < 35 ? tile.cells() : others[0];
            synchronized (either) {
                if (either instanceof int[] cells) {
                    cells[0]++;
                }
            }
            Gpu.barrier();
            if (Gpu.threadIdxX() == 0) {
                System.arraycopy(tile.cells(), 0, tile.cells(), 2, 1);
                copies[Gpu.blockIdxX()] = tile.cells().clone();
                try {
                    tile.cells()[3 + Gpu.blockIdxX()] = 1;
                } catch (ArrayIndexOutOfBoundsException e) {
                    seen[Gpu.blockIdxX()] = either.getClass().getName() + e.getMessage();
                }
            }
        });
        assertArrayEquals(new int[][] {{35, 0, 35}, {35, 0, 35}}, copies);
        assertEquals(
                List.of("[IIndex 3 out of bounds for length 3", "[IIndex 4 out of bounds for length 3"),
                Arrays.asList(seen));
    }

    private static int fromNextLane(int value) {
        return Warp.shuffleDown(value, 1);
    }

    @OnEveryDevice
    void lanesMayMakeTheirCallFromDifferentPlaces(Device device) {
        int[] out = new int[80];
        int[] divisors = IntStream.range(0, 80).map(i -> i % 3).toArray();
        device.launch(Grid.blocks(2).threads(8, 5), () -> {
            int id = Gpu.threadId();
            try {
                out[id] = id / divisors[id] + fromNextLane(id);
            } catch (ArithmeticException e) {
                out[id] = -fromNextLane(id);
            }
        });
        assertEach(out, i -> {
            int next = i % 40 == 31 || i % 40 == 39 ? i : i + 1;
            return i % 3 == 0 ? -next : i / (i % 3) + next;
        });
    }

    @OnEveryDevice
    void lanesThatLeaveALoopVoteNoMore(Device device) {
        int[] out = new int[50];
        device.launch(Grid.blocks(1).threads(50), () -> {
            for (int round = 0; round <= Warp.lane(); round++) {
                out[Gpu.threadId()] = Warp.ballot(true) + Warp.shuffle(round, Warp.lane() + Warp.SIZE);
            }
        });
        assertEach(out, i -> i < 32 ? (-1 << i) + i : (-1 << i & (1 << 18) - 1) + i - 32);
    }
}
