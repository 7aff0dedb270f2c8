package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each kernel allocates several times its heap, and then runs at a small size in the stress mode. */
class CollectorTest {
    private static final long HEAP_BYTES = 4 << 20;

    /** 40 bytes on a device. */
    record Tree(Tree left, Tree right, long value) {
        static Tree of(int depth, long seed) {
            return depth == 0 ? null : new Tree(of(depth - 1, seed * 3), of(depth - 1, seed * 5 + 1), seed);
        }

        static long sum(Tree tree) {
            return tree == null ? 1 : sum(tree.left) * 31 + sum(tree.right) + tree.value;
        }
    }

    static final class Link {
        final long[] values;
        Link next;

        Link(int length, long value, Link next) {
            this.values = new long[length];
            this.next = next;
            values[length - 1] = value;
        }

        /** Each link takes 64 bytes. */
        static Link chain(int links, long seed) {
            Link first = null;
            for (int k = 0; k < links; k++) {
                first = new Link(1, seed + k, first);
            }
            return first;
        }

        long sum() {
            long sum = 0;
            for (Link link = this; link != null; link = link.next) {
                sum = sum * 31 + link.values[link.values.length - 1];
            }
            return sum;
        }
    }

    /** A scenario whose work is in proportion to the scale. */
    interface Scaled {
        Scenario at(int scale);
    }

    @OnCompiledDevices
    void publishingAResultDoesNotPinItsIndexsGarbage(String name) {
        LaunchStats stats = check(
                name,
                scale -> on ->
                        on.map(200 * scale, i -> new Link(1, Link.chain(40, i).sum(), null)));
        // The optimiser keeps the first few links of each chain in registers.
        assertEquals(20_000 * 39 * 64, stats.bytesAllocated(), 20_000 * 2 * 64);
    }

    @OnCompiledDevices
    void resultsDoNotBreakUpTheRoomForEverLargerArrays(String name) {
        check(
                name,
                scale -> on -> on.map(40 * scale, i -> {
                    Link[] large = new Link[1 + i];
                    large[i * 7 % large.length] = Link.chain(2, i);
                    return new Link(1, large[(int) (i * 7L % large.length)].sum(), null);
                }));
    }

    @OnCompiledDevices
    void aLongIndexCollectsItsOwnGarbageAndKeepsWhatItUses(String name) {
        LaunchStats stats = check(name, scale -> on -> {
            long[] sums = new long[64];
            on.forEach(8, 8, (x, y) -> {
                Tree[] recent = new Tree[4];
                Link lock = Link.chain(3, x);
                long sum = 0;
                for (int round = 0; round < 20 * scale; round++) {
                    synchronized (lock) {
                        recent[round * 7 % 4] = Tree.of(3 + (x + round) % 4, y + round);
                    }
                    sum += Tree.sum(recent.clone()[round % 4]) + lock.sum();
                }
                sums[y * 8 + x] = sum;
            });
            return sums;
        });
        assertTrue(stats.collections() > 0, stats.toString());
    }

    @OnCompiledDevices
    void publishedObjectsThatHaveDiedAreFreedBetweenWaves(String name) {
        check(name, scale -> on -> {
            Link[] latest = new Link[50];
            Link[] lasting = new Link[scale];
            try (Kept kept = on.keep(lasting)) {
                on.forEach(1000 * scale, i -> {
                    Link chain = Link.chain(8, i % latest.length);
                    latest[i % latest.length] = chain;
                    if (i % 1000 == 0) {
                        lasting[i / 1000] = new Link(40, i, chain);
                    }
                });
                kept.download(lasting);
            }
            // Which index stored last is open, so only the values are compared.
            return List.of(sums(latest), sums(lasting));
        });
    }

    @OnCompiledDevices
    void aReductionOfObjectsFreesItsTerms(String name) {
        check(name, scale -> on -> {
            List<Integer> items = IntStream.range(0, 300 * scale).boxed().toList();
            return on.reduce(
                    items,
                    null,
                    item -> new Link(60, item, null),
                    (a, b) -> a == null ? b : b == null ? a : new Link(60, a.sum() + b.sum(), null));
        });
    }

    @OnCompiledDevices
    void reductionsAndScansOfNumbersFreeTheirGarbage(String name) {
        check(name, scale -> on -> {
            long[] values = new long[300 * scale];
            long sum = on.reduceLong(
                    values.length, 0, i -> values[i] = Link.chain(20, i).sum(), Long::sum);
            on.scan(values, (a, b) -> a + Link.chain(5, b).next.next.next.next.values[0]);
            return List.of(sum, values);
        });
    }

    @OnCompiledDevices
    void fewerIndicesRunAtOnceWhenNotAllFit(String name) {
        try (Device device = Heaps.capped(name, 1 << 20)) {
            assertSameAsJava(device, on -> on.map(3, i -> Link.chain(10_000, i).sum()));
        }
    }

    @OnCompiledDevices
    void survivorsAmongGarbageLeaveRoomForALargeArray(String name) {
        try (Device device = Heaps.capped(name, 1 << 20)) {
            assertSameAsJava(
                    device,
                    on -> on.map(1, i -> {
                        Link kept = null;
                        for (int k = 0; k < 3000; k++) {
                            kept = new Link(1, Link.chain(12, k).sum(), kept);
                        }
                        return new Link(50_000, i, kept).sum();
                    }));
        }
    }

    private static String describe(int rows) {
        String text = "";
        for (int row = 0; row < rows; row++) {
            text += row + ",";
        }
        return text;
    }

    @OnCompiledDevices
    void garbageIsCollectedOnTheWayToAThrow(String name) {
        try (Device device = Heaps.capped(name, 1 << 20)) {
            assertSameAsJava(
                    device,
                    on -> on.failure(() -> on.forEach(4, i -> {
                        if (i == 2) {
                            throw new IllegalStateException(describe(2000));
                        }
                    })));
        }
    }

    @OnCompiledDevices
    void theLowestFailureWinsAmongGarbage(String name) {
        check(name, scale -> on -> {
            long[] sums = new long[300 * scale];
            return on.failure(
                    () -> on.forEach(sums.length, i -> {
                        sums[i] = Link.chain(40, i).sum();
                        if (i >= 250 * scale) {
                            throw new IllegalStateException("late");
                        }
                    }),
                    sums);
        });
    }

    @OnCompiledDevices
    void theThreadsOfAGridTakeTurnsAtTheHeap(String name) {
        long[] expected = new long[64 * 200];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = Link.chain(30, i).sum() - Link.chain(30, i ^ 1).sum();
        }
        for (Device device : List.of(Heaps.capped(name, HEAP_BYTES), Heaps.stressed(name))) {
            try (device) {
                long[] own = new long[expected.length];
                long[] differences = new long[expected.length];
                device.launch(Grid.blocks(200).threads(64), (Kernel) () -> {
                    int i = Gpu.threadId();
                    Link chain = Link.chain(30, i);
                    own[i] = chain.sum();
                    Gpu.barrier();
                    differences[i] = chain.sum() - own[i ^ 1];
                });
                assertArrayEquals(expected, differences);
            }
        }
    }

    @OnCompiledDevices
    void tasksThatAreDoneAreFreed(String name) {
        for (Device device : List.of(Heaps.capped(name, HEAP_BYTES), Heaps.stressed(name))) {
            try (device) {
                long[] sums = new long[100];
                List<Link> firsts = IntStream.range(0, sums.length)
                        .mapToObj(i -> new Link(1, i, null))
                        .toList();
                device.drain(firsts, (task, queue) -> {
                    int length = task.values.length;
                    int i = (int) task.values[length - 1];
                    sums[i] += length;
                    if (length < 200) {
                        queue.add(new Link(length + 1, i, null));
                    }
                });
                assertArrayEquals(
                        IntStream.range(0, 100).mapToLong(i -> 200 * 201 / 2).toArray(), sums);
            }
        }
    }

    @OnCompiledDevices
    void eachDeviceOfAListCollectsItsOwnPart(String name) {
        List<LaunchStats> all = new ArrayList<>();
        try (Device device = Heaps.capped(name + ",cpu", 1 << 20)) {
            assertSameAsJava(device.withListener(all::add), on -> {
                long[] sums = new long[90 * 200];
                on.forEach(
                        90,
                        200,
                        (x, y) -> sums[y * 90 + x] = Link.chain(100, x * y).sum());
                return List.of(
                        sums, on.reduceLong(20_000, 0, i -> Link.chain(100, i).sum(), Long::sum));
            });
        }
        assertEquals(
                List.of(2, 2), all.stream().map(stats -> stats.shares().size()).toList(), all.toString());
    }

    @OnCompiledDevices
    void launchesThatOverlapShareTheLimit(String name) {
        try (Device device = Heaps.capped(name, HEAP_BYTES)) {
            List<CompletableFuture<Void>> launches = IntStream.range(0, 4)
                    .mapToObj(k -> CompletableFuture.runAsync(() -> assertChainsWork(device)))
                    .toList();
            launches.forEach(CompletableFuture::join);
        }
    }

    @OnCompiledDevices
    void whatCannotFitIsAnErrorThatChangesNothing(String name) {
        try (Device device = Heaps.capped(name, 1 << 20)) {
            Link[] results = new Link[4000];
            // One index's live objects, one request, and all results together.
            for (int[] shape : new int[][] {{2, 30_000, 1}, {2, 1, 1 << 28}, {results.length, 1, 100}}) {
                int links = shape[1];
                int length = shape[2];
                String message = assertThrows(
                                OutOfMemoryError.class,
                                () -> device.forEach(shape[0], i -> {
                                    results[i] = new Link(
                                            length, Link.chain(links, i).sum(), null);
                                }))
                        .getMessage();
                String pattern = "The kernel .*CollectorTest.* ran out of heap: .*\\d.*sassafras.heap.max is 1.0 MiB."
                        + " It allocated most at .*Link.*\\(CollectorTest.java:\\d+\\)";
                assertTrue(message.matches(pattern), message);
                assertArrayEquals(new Link[results.length], results);
            }
            assertChainsWork(device);
        }
    }

    @Test
    void aLimitThatIsNoSizeIsRefused() {
        for (String size : List.of("lots", "1.5g", "-1", "512", "64mb")) {
            String message = assertThrows(IllegalArgumentException.class, () -> Heaps.capped("cpu", size))
                    .getMessage();
            assertTrue(message.startsWith("sassafras.heap.max is \"" + size + '"'), message);
        }
        Heaps.capped("cpu", " 99999999999999999999G ").close();
    }

    private static void assertChainsWork(Device device) {
        assertSameAsJava(
                device, on -> on.reduceLong(2000, 0, i -> Link.chain(100, i).sum(), Long::sum));
    }

    private static List<Long> sums(Link[] chains) {
        List<Long> sums = new ArrayList<>();
        for (Link chain : chains) {
            sums.add(chain.sum());
        }
        return sums;
    }

    /** Returns the figures of the last launch at the large size, or null if none succeeded. */
    private static LaunchStats check(String name, Scaled scenario) {
        try (Device device = Heaps.stressed(name)) {
            assertSameAsJava(device, scenario.at(1));
        }
        List<LaunchStats> all = new ArrayList<>();
        try (Device device = Heaps.capped(name, HEAP_BYTES)) {
            assertSameAsJava(device.withListener(all::add), scenario.at(100));
        }
        for (LaunchStats stats : all) {
            assertTrue(stats.bytesAllocated() > 4 * HEAP_BYTES, stats.toString());
            assertTrue(stats.peakHeapBytes() > 0 && stats.peakHeapBytes() <= HEAP_BYTES, stats.toString());
        }
        return all.isEmpty() ? null : all.get(all.size() - 1);
    }
}
