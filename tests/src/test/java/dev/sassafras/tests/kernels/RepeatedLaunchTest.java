package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.IndexKernel;
import dev.sassafras.Kernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.PointKernel;
import dev.sassafras.Resident;
import dev.sassafras.Shared;
import dev.sassafras.TaskKernel;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnCompiledDevices;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A launch takes over the plan of an earlier one that is like it, and must notice each difference. */
@SuppressWarnings("try") // Some need their Resident only to be closed.
class RepeatedLaunchTest {
    private static final int ROUNDS = 20;

    private static int bias;
    /** So that the JIT cannot leave it out. */
    static Object lastResult;

    private record Both(int[] values) implements IndexKernel, PointKernel {
        @Override
        public void run(int i) {
            values[i] += i;
        }

        @Override
        public void run(int x, int y) {
            values[x] *= 2;
        }
    }

    /** Reverses each block's values through a shared array, and adds to them. */
    private record Mirror(int[] values, int room, int added) implements Kernel {
        @Override
        public void gpuMethod() {
            int[] shared = Shared.ints(room);
            shared[Gpu.threadIdxX()] = values[Gpu.threadId()];
            Gpu.barrier();
            values[Gpu.threadId()] = shared[Gpu.blockDimX() - 1 - Gpu.threadIdxX()] + added * shared.length + bias;
        }
    }

    /** Its threads come by the object's address, so its fields must travel even when they alone have changed. */
    private record Either(int[] values, int added, Either other) implements Kernel {
        @Override
        public void gpuMethod() {
            Either chosen = this;
            for (int hops = Gpu.threadId() % 2; hops > 0 && chosen.other != null; hops--) {
                chosen = chosen.other;
            }
            values[Gpu.threadId()] += chosen.added;
        }
    }

    private static final class Counter {
        int count;
    }

    private static class Weights {
        int scale = 1;
        int[] table = {1, 2};
        Weights next;

        int of(int i) {
            return scale * table[i % table.length] + (next == this ? 100 : next == null ? 0 : next.scale);
        }
    }

    private static final class Negated extends Weights {
        @Override
        int of(int i) {
            return -super.of(i);
        }
    }

    private static void step(Launcher on, int[] from, int[] to, int time, Weights weights) {
        on.forEach(to.length, i -> to[i] = 3 * from[i] + time + bias + weights.of(i));
    }

    @OnCompiledDevices
    void aRepeatedLaunchMovesNothing(Device device) {
        int[][] buffers = new int[2][100];
        try (Resident data = device.keep(buffers)) {
            for (int step = 0; step < 10; step++) {
                int[] from = buffers[step % 2];
                int[] to = buffers[1 - step % 2];
                int time = step;
                LaunchStats stats = device.forEach(100 - step, i -> to[i] = from[i + time] + time);
                assertEquals(step < 4, stats.bytesUploaded() + stats.bytesDownloaded() > 0, "in step " + step);
            }
            data.download();
            assertEquals(45, buffers[0][0]);
        }
    }

    @OnCompiledDevices
    void aRepeatedLaunchAllocatesLittle(Device device) {
        Weights kept = new Weights();
        Weights[] unkept = {new Weights(), null};
        Counter counter = new Counter();
        int[][] rows = new int[4][8];
        IndexKernel line = i -> counter.count = kept.of(i) + unkept[0].of(i) + bias;
        PointKernel plane = (x, y) -> rows[y][x] += kept.scale;
        Grid grid = Grid.blocks(2).threads(16);
        Kernel mirror = new Mirror(new int[32], 16, 1);
        bias = 10;
        try (Resident data = device.keep(rows, kept, counter, mirror)) {
            assertAllocatesLittle(() -> device.forEach(1, line));
            assertAllocatesLittle(() -> device.forEach(8, 4, plane));
            assertAllocatesLittle(() -> device.launch(grid, mirror));
            data.download();
        }
        assertEquals(List.of(12, ROUNDS), List.of(counter.count, rows[3][7]));
    }

    private static final class Window implements IndexKernel {
        final int[] values = new int[100_000];
        int offset;

        @Override
        public void run(int i) {
            values[offset + i]++;
        }
    }

    @OnCompiledDevices
    void watchingLargeDataAllocatesLittleAndFollowsTheLaunchesNumbers(Device device) {
        Window window = new Window();
        try (Resident data = device.keep(window.values)) {
            assertAllocatesLittle(() -> {
                window.offset += 10;
                return device.forEach(10, window);
            });
            window.values[9] = -1;
            window.values[window.offset + 10] = -1;
        }
        assertEquals(10 * ROUNDS - 2, IntStream.of(window.values).sum());
    }

    /** Takes the least of many, since the first launches record and link. */
    private static void assertAllocatesLittle(Supplier<LaunchStats> work) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            lastResult = work.get();
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertTrue(least < 4096, least + " bytes");
    }

    @OnCompiledDevices
    void everyKindOfLaunchFindsItsPlanAgain(Device device) {
        assertFindsItsPlan("no kept data", round -> {
            int[] values = new int[100];
            device.forEach(100, i -> values[i] = i + round);
            assertEquals(99 + round, values[99]);
        });
        assertFindsItsPlan("a large array", round -> {
            int[] values = new int[round % 2 == 0 ? 100_000 : 400_000];
            device.forEach(values.length, i -> values[i] += i * round);
            assertEquals(99_999 * round, values[99_999]);
        });
        assertFindsItsPlan("a list", round -> {
            List<Counter> counters = List.of(new Counter(), new Counter());
            device.forEach(counters, counter -> counter.count += round);
            assertEquals(round, counters.get(1).count);
        });
        assertFindsItsPlan("a map", round -> {
            List<int[]> made = device.map(3, i -> new int[] {i, round});
            assertArrayEquals(new int[] {2, round}, made.get(2));
        });
        assertFindsItsPlan("a reduction", round -> {
            int count = 5000 + round / 3 * 4000;
            assertEquals((long) count * round, device.reduceLong(count, 0, i -> round, Long::sum));
        });
        assertFindsItsPlan("a scan", round -> {
            int[] values = IntStream.range(0, 3000).map(i -> round).toArray();
            device.scan(values, Integer::sum);
            assertEquals(3000 * round, values[2999]);
        });
        assertFindsItsPlan("tasks", round -> {
            Counter counter = new Counter();
            TaskKernel<Counter> again = (task, queue) -> {
                if (task.count++ < round) {
                    queue.add(task);
                }
            };
            device.drain(List.of(counter), again);
            assertEquals(round + 1, counter.count);
        });
        int[] ring = new int[64];
        try (Resident data = device.keep(ring)) {
            assertFindsItsPlan("a grid's barrier", round -> {
                device.launch(Grid.blocks(2).threads(32), () -> {
                    int next = ring[(Gpu.threadId() + 32) % 64];
                    Gpu.gridBarrier();
                    ring[Gpu.threadId()] = next + 1;
                });
                data.download();
                assertEquals(round + 1, ring[40]);
            });
        }
    }

    private static void assertFindsItsPlan(String what, IntConsumer launch) {
        for (int round = 0; round < 8; round++) {
            Mechanism.PLAN_FOUND.takeFired();
            launch.accept(round);
            assertTrue(round < 2 || Mechanism.PLAN_FOUND.takeFired(), what + " in round " + round);
        }
    }

    /** Enough of them that a GPU copies by a kernel, or works in the host's memory. */
    @OnCompiledDevices
    void manySmallLaunchesSeeEachInputAndStoreOnlyTheirChanges(Device device) {
        assertSameAsJava(device, on -> {
            short[] streamed = new short[1001];
            long[] gathered = new long[301];
            int[] input = new int[9001];
            for (int round = 0; round < 1100; round++) {
                input[round * 7] = round + 1;
                on.forEach(gathered.length, i -> gathered[i] += input[input[i * 7] * 7]);
                on.forEach(1001, i -> streamed[i] += (short) input[i]);
            }
            return List.of(streamed, gathered);
        });
    }

    @OnCompiledDevices
    void aFailureInTheHostsMemoryIsThrownAndChangesNothing(Device device) {
        int[] values = new int[5000];
        IntStream.range(0, 4).forEach(round -> addOne(device, values, 5000));
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class, () -> addOne(device, values, 9000));
        assertEquals("Index 5000 out of bounds for length 5000", thrown.getMessage());
        assertEquals(4 * 5000, IntStream.of(values).sum());
    }

    @OnCompiledDevices
    void aReductionAfterOneThatFailedIsRight(Device device) {
        int[] values = IntStream.range(0, 9000).toArray();
        try (Resident data = device.keep(values)) {
            for (int round = 0; round < 2; round++) {
                for (int step = 0; step < 4; step++) {
                    assertEquals(9000 * 8999 / 2, sum(device, values, 0));
                }
                assertThrows(ArrayIndexOutOfBoundsException.class, () -> sum(device, values, 100));
            }
        }
    }

    private static int sum(Device device, int[] values, int shift) {
        return device.reduceInt(values.length, 0, i -> values[i + shift], Integer::sum);
    }

    @OnCompiledDevices
    void aPlanHoldsNoObjectOfItsLastLaunch(Device device) {
        WeakReference<int[]> last = null;
        for (int round = 0; round < 4; round++) {
            last = new WeakReference<>(counted(device));
        }
        System.gc();
        assertNull(last.get());
    }

    private static int[] counted(Device device) {
        int[] values = new int[50];
        addOne(device, values, 50);
        return values;
    }

    @OnCompiledDevices
    void eachChangeToWhatIsNotKeptIsSeen(Device device) {
        assertSameAsJava(device, on -> {
            int[][] buffers = new int[2][7];
            Weights[] weights = {new Weights()};
            int[] unkept = new int[7];
            bias = 0;
            List<Runnable> changes = List.of(
                    () -> bias++,
                    () -> weights[0].scale++,
                    () -> weights[0].table[1]++,
                    () -> weights[0].table = new int[] {4, 5, 6},
                    () -> weights[0].next = new Weights(),
                    () -> weights[0].next = weights[0],
                    () -> weights[0].next = null,
                    () -> weights[0] = new Negated(),
                    () -> step(on, buffers[0], buffers[0], 0, weights[0]),
                    () -> step(on, buffers[0], unkept, 0, weights[0]),
                    () -> step(on, unkept, buffers[0], 0, weights[0]));
            try (Kept data = on.keep(buffers)) {
                for (Runnable change : changes) {
                    for (int time = 0; time < 6; time++) {
                        step(on, buffers[time % 2], buffers[1 - time % 2], time, weights[0]);
                    }
                    change.run();
                }
                try (Kept table = on.keep(weights[0].table)) {
                    step(on, buffers[0], buffers[1], 0, weights[0]);
                    table.download(weights[0].table);
                }
                data.download(buffers);
            }
            step(on, buffers[0], buffers[1], 0, weights[0]);
            return List.of(buffers, unkept);
        });
    }

    @OnCompiledDevices
    void aFailureInARepeatedLaunchIsThrownAndLosesNoWork(Device device) {
        int[] values = new int[50];
        try (Resident data = device.keep(values)) {
            for (int round = 0; round < 2; round++) {
                for (int step = 0; step < 4; step++) {
                    addOne(device, values, 50);
                }
                RuntimeException thrown =
                        assertThrows(ArrayIndexOutOfBoundsException.class, () -> addOne(device, values, 99));
                assertEquals("Index 50 out of bounds for length 50", thrown.getMessage());
                assertMentions(thrown.getStackTrace()[0].getMethodName(), "addOne");
            }
            addOne(device, values, 50);
        }
        assertTrue(values[49] >= 9 && values[49] <= 11, "each failed launch may have added one too: " + values[49]);
    }

    @OnCompiledDevices
    void aRepeatedGridFollowsItsShapeAndItsSharedLengths(Device device) {
        try (Device jvm = Device.open("jvm")) {
            assertArrayEquals(mirrored(jvm), mirrored(device));
        }
    }

    private static int[] mirrored(Device device) {
        int[] values = IntStream.range(0, 64).toArray();
        try (Resident data = device.keep(values)) {
            for (int step = 0; step < 32; step++) {
                int threads = 16 << (step / 4 & 1);
                bias = step / 3;
                device.launch(Grid.blocks(2).threads(threads), new Mirror(values, 32 << (step / 8 & 1), step));
            }
            data.download();
        }
        return values;
    }

    @OnCompiledDevices
    void aRepeatedGridSeesTheFieldsThatItLoadsFromItsKernel(Device device) {
        int[] values = new int[2];
        Either other = new Either(values, 10, null);
        try (Resident data = device.keep(values)) {
            for (int step = 1; step <= 6; step++) {
                device.launch(Grid.blocks(1).threads(2), new Either(values, step, other));
            }
            data.download();
        }
        assertArrayEquals(new int[] {21, 60}, values);
    }

    @OnCompiledDevices
    void aFailureInARepeatedGridIsThrown(Device device) {
        int[] values = new int[32];
        int[] divisor = {1};
        Grid grid = Grid.blocks(1).threads(32);
        Kernel divide = () -> {
            values[Gpu.threadId()] += 6 / (Gpu.threadId() == 5 ? divisor[0] : 1);
            Gpu.barrier();
        };
        try (Resident data = device.keep(values)) {
            for (int step = 0; step < 4; step++) {
                device.launch(grid, divide);
            }
            data.download();
            divisor[0] = 0;
            assertThrows(ArithmeticException.class, () -> device.launch(grid, divide));
        }
        assertEquals(24, values[5]);
    }

    @OnCompiledDevices
    void aLineAndAPlaneOfOneObjectAreToldApart(Device device) {
        assertSameAsJava(device, on -> {
            Both both = new Both(new int[12]);
            try (Kept data = on.keep(both.values())) {
                for (int step = 0; step < 4; step++) {
                    on.forEach(12, both);
                    on.forEach(12, 1, both);
                }
                data.download(both.values());
            }
            return both.values();
        });
    }

    @OnCompiledDevices
    void aRepeatedLaunchIsCheckedAndReportedAsAnyOther(Device device) {
        int[] values = new int[50];
        List<LaunchStats> reported = new ArrayList<>();
        try (Device list = Device.open(device.name() + ",cpu").withListener(reported::add);
                Resident data = list.keep(values)) {
            for (int count : new int[] {50, 50, 50, 0, 40}) {
                addOne(list, values, count);
            }
            assertThrows(IllegalArgumentException.class, () -> addOne(list, values, -1));
            data.download();
        }
        assertEquals(List.of(5, 4, 3), List.of(reported.size(), values[39], values[40]));
        assertEquals(
                List.of(new LaunchStats.Share(device.name(), 40)),
                reported.get(4).shares());
        assertMentions(reported.get(4).whyNotSplit().orElseThrow(), "resident");
    }

    @OnCompiledDevices
    void aClassWithNoCodeIsRefusedWhenARepeatedLaunchFirstCallsIt(Device device) throws ReflectiveOperationException {
        int[] hashes = new int[1];
        // By reflection, so that the compiler cannot foresee it.
        Object[] keys = {
            1,
            Class.forName("java.util.UUID")
                    .getMethod("fromString", String.class)
                    .invoke(null, "1-1-1-1-1")
        };
        try (Resident data = device.keep(hashes)) {
            IntConsumer hash = key -> device.forEach(1, i -> hashes[i] = keys[key].hashCode());
            IntStream.of(0, 0, 0).forEach(hash);
            data.download();
            DeviceException refusal = assertThrows(DeviceException.class, () -> hash.accept(1));
            assertEquals(List.of(1, DeviceException.class), List.of(hashes[0], refusal.getClass()));
            assertMentions(refusal.getMessage(), "no code for", "UUID");
        }
    }

    private static void addOne(Device device, int[] values, int count) {
        device.forEach(count, i -> values[i]++);
    }
}
