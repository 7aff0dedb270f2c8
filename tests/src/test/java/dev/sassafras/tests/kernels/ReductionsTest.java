package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Combiner;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;

class ReductionsTest {
    /** Around each size at which a device shares out the work differently. */
    private static final int[] SIZES = {0, 1, 2, 7, 31, 32, 33, 1023, 1024, 1025, 9001, 32_801, 600_001};
    /** A GPU's warps then take whole blocks of rows; and more than one each. */
    private static final int[] LARGE_SIZES = {(1 << 23) + 1300, (1 << 26) + 3333};

    private record Stretch(int first, int last, boolean isWhole) {
        static Stretch join(Stretch left, Stretch right) {
            return left == null
                    ? right
                    : right == null
                            ? left
                            : new Stretch(
                                    left.first,
                                    right.last,
                                    left.isWhole && right.isWhole && left.last + 1 == right.first);
        }
    }

    private static final class Digest {
        long map = 1L << 32;
    }

    private static int noise(int i) {
        return (i + 1) * 0x9e3779b1 >>> 9;
    }

    /** The map from x to m * x + c, with an odd m in the upper half and c in the lower. */
    private static long map(int i) {
        return noise(i) * 0x12345677L | 1L << 32;
    }

    /** Associative, but changed by any swap. */
    private static long compose(long p, long q) {
        return (p >>> 32) * (q >>> 32) << 32 | p * (q >>> 32) + q & 0xffffffffL;
    }

    private static float pairwise(int first, int count) {
        int half = Integer.highestOneBit(count - 1);
        return count == 1 ? noise(first) - 4e6f : pairwise(first, half) + pairwise(first + half, count - half);
    }

    private static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    @OnEveryDevice
    void indexOrderIsKeptAndEachTermRunsOnce(Device device) {
        for (int n : SIZES) {
            assertSameAsJava(device, on -> {
                int[] runs = new int[n];
                long composed = on.reduceLong(n, 1L << 32, i -> map(i + runs[i]++), ReductionsTest::compose);
                return List.of(composed, Arrays.stream(runs).allMatch(count -> count == 1));
            });
        }
    }

    @OnCompiledDevices
    void largeRangesKeepTheirOrderAndTheirTree(Device device) {
        for (int n : LARGE_SIZES) {
            assertSameAsJava(device, on -> on.reduceLong(n, 1L << 32, ReductionsTest::map, ReductionsTest::compose));
            assertEquals(pairwise(0, n), device.reduceFloat(n, 0, i -> noise(i) - 4e6f, Float::sum));
        }
    }

    @OnCompiledDevices
    void theLargestRangeIsCovered(Device device) {
        long n = Integer.MAX_VALUE;
        assertEquals(n * (n - 1) / 2, device.reduceLong(Integer.MAX_VALUE, 0, i -> i, Long::sum));
    }

    @OnEveryDevice
    void floatsAreAddedPairwise(Device device) {
        for (int n : Arrays.copyOfRange(SIZES, 1, SIZES.length)) {
            assertEquals(pairwise(0, n), device.reduceFloat(n, 0, i -> noise(Gpu.threadId()) - 4e6f, Float::sum));
        }
    }

    @OnEveryDevice
    void listsGiveEveryKindOfNumber(Device device) {
        List<Integer> items = numbers(3000);
        assertEquals(-2999, device.reduceInt(items, 0, item -> -item, Math::min));
        assertEquals(4_498_500L << 20, device.reduceLong(items, 0, item -> (long) item << 20, Long::sum));
        assertEquals(1499.5f, device.reduceFloat(items, 0, item -> item / 2f, Math::max));
        assertEquals(1_124_625, device.reduceDouble(items, 0, item -> item / 4.0, Double::sum));
    }

    @OnEveryDevice
    void objectsAreCombinedInOrderWithANullIdentity(Device device) {
        for (int n : SIZES) {
            List<Integer> items = numbers(n);
            assertSameAsJava(
                    device, on -> on.reduce(items, null, item -> new Stretch(item, item, true), Stretch::join));
        }
    }

    @OnEveryDevice
    void aResultThatIsAHostObjectIsThatObject(Device device) {
        int[][] rows =
                IntStream.range(0, 500).mapToObj(i -> new int[] {noise(i) % 7}).toArray(int[][]::new);
        int[] firstOfTheBest =
                Arrays.stream(rows).filter(row -> row[0] == 6).findFirst().orElseThrow();
        assertSame(
                firstOfTheBest, device.reduce(rows.length, new int[1], i -> rows[i], (p, q) -> p[0] >= q[0] ? p : q));
    }

    @OnEveryDevice
    void theLowestFailingTermWins(Device device) {
        for (int n : new int[] {90, 70_000, LARGE_SIZES[0]}) {
            assertSameAsJava(device, on -> {
                int[] cells = new int[5];
                return on.failure(
                        () -> on.reduceLong(n, 0, i -> cells[i > n / 3 && i % 29 == 0 ? i : i % 5] = 1, Long::sum),
                        (Object) cells);
            });
        }
    }

    @OnEveryDevice
    void aCombinersExceptionIsThrown(Device device) {
        ArithmeticException thrown =
                assertThrows(ArithmeticException.class, () -> device.reduceInt(5000, 0, i -> 1 << 20, Math::addExact));
        assertEquals("integer overflow", thrown.getMessage());
    }

    @OnEveryDevice
    void oneTermServesSeveralCombiners(Device device) {
        List<Combiner.OfInt> combiners = List.of(Integer::sum, Math::max, (p, q) -> p | q);
        int[] results = combiners.stream()
                .mapToInt(combiner -> device.reduceInt(100, 0, i -> i, combiner))
                .toArray();
        assertArrayEquals(new int[] {4950, 99, 127}, results);
    }

    @OnCompiledDevices
    void aCombinerThatWasNotCompiledIsRefused(Device device) {
        Class<?>[] interfaces = {Combiner.OfDouble.class};
        Combiner.OfDouble unseen = (Combiner.OfDouble)
                Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, (proxy, method, operands) -> 0.0);
        String message = assertThrows(DeviceException.class, () -> device.reduceDouble(9, 0, i -> i, unseen))
                .getMessage();
        assertTrue(
                message.contains(
                        "not compiled together with " + unseen.getClass().getName()),
                message);
    }

    @OnCompiledDevices
    void aTimeoutEndsAnEndlessTerm(Device device) {
        int[] step = {0};
        Device limited = device.withTimeout(Duration.ofMillis(200));
        DeviceException stopped = assertThrows(
                DeviceException.class,
                () -> limited.reduceInt(
                        100,
                        0,
                        i -> {
                            int value = i;
                            while (value == 40) {
                                value += step[0];
                            }
                            return value;
                        },
                        Integer::sum));
        assertInstanceOf(TimeoutException.class, stopped.getCause());
    }

    @OnEveryDevice
    void containersAreFilledAndMergedInOrder(Device device) {
        for (int n : SIZES) {
            assertSameAsJava(
                    device,
                    on -> on.collect(
                            n,
                            Digest::new,
                            (digest, i) -> digest.map = compose(digest.map, map(i)),
                            (left, right) -> left.map = compose(left.map, right.map)));
        }
    }

    @OnEveryDevice
    void aListIsCollectedInAMap(Device device) {
        List<Integer> items = numbers(2000);
        HashMap<Integer, Integer> expected = new HashMap<>();
        items.forEach(item -> expected.merge(noise(item) % 9, 1, Integer::sum));
        HashMap<Integer, Integer> counts = device.collect(
                items,
                HashMap::new,
                (map, item) -> map.merge(noise(item) % 9, 1, Integer::sum),
                (left, right) -> right.forEach((key, count) -> left.merge(key, count, Integer::sum)));
        assertEquals(expected, counts);
    }

    @OnEveryDevice
    void aScanKeepsOrder(Device device) {
        for (int n :
                IntStream.concat(Arrays.stream(SIZES), IntStream.of(1_100_000)).toArray()) {
            assertSameAsJava(device, on -> {
                long[] maps =
                        IntStream.range(0, n).mapToLong(ReductionsTest::map).toArray();
                on.scan(maps, ReductionsTest::compose);
                return n < 2000 ? maps : Arrays.hashCode(maps);
            });
        }
    }

    @OnEveryDevice
    void everyKindOfNumberIsScanned(Device device) {
        int[] ints = {-5, -9, -2, -3};
        float[] floats = {1, 2, 3, -4};
        double[] doubles = {0.5, 0.25, -1};
        device.scan(ints, Math::max);
        device.scan(floats, (p, q) -> p * q);
        device.scan(doubles, Double::sum);
        assertArrayEquals(new int[] {-5, -5, -2, -2}, ints);
        assertArrayEquals(new float[] {1, 2, 6, -24}, floats);
        assertArrayEquals(new double[] {0.5, 0.75, -0.25}, doubles);
    }

    @OnCompiledDevices
    void aScanRoundsAsOnTheJvm(Device device) {
        try (Device jvm = Device.open("jvm")) {
            // Each ends a node of some level, or lies just beyond one.
            for (int n : new int[] {1 << 15, (1 << 15) + 1, 70_001, 1 << 20, (1 << 20) + 1, 2_200_000}) {
                Function<Device, Object[]> scans = on -> {
                    double[] doubles = new double[n];
                    float[] floats = new float[n];
                    for (int i = 0; i < n; i++) {
                        doubles[i] = 1.0 / (noise(i) + 1);
                        floats[i] = (float) -doubles[i];
                    }
                    on.scan(doubles, Double::sum);
                    on.scan(floats, Float::sum);
                    double[] hypotenuses = Arrays.copyOf(doubles, Math.min(n, 70_001));
                    on.scan(hypotenuses, StrictMath::hypot);
                    return new Object[] {doubles, floats, hypotenuses};
                };
                assertArrayEquals(scans.apply(jvm), scans.apply(device));
            }
        }
    }

    @OnCompiledDevices
    void tilesDoNotWaitForOneThatHasFailed(Device device) {
        int[] values = new int[3_000_000];
        values[5000] = 1;
        assertThrows(ArithmeticException.class, () -> device.scan(values, (left, right) -> left / (1 - right)));
        assertEquals(1, Arrays.stream(values).sum());
    }

    @OnCompiledDevices
    void aScanThatFailsAcrossTilesChangesNothing(Device device) {
        int[] values = new int[5000];
        Arrays.fill(values, 1 << 20);
        int[] before = values.clone();
        assertThrows(ArithmeticException.class, () -> device.scan(values, Math::addExact));
        assertArrayEquals(before, values);
    }

    @OnEveryDevice
    void aListenerHearsOfEveryKindOfLaunch(Device device) {
        List<LaunchStats> heard = new ArrayList<>();
        Device observed = device.withListener(heard::add).withTimeout(Duration.ofMinutes(1));
        int[] values = new int[50];
        LaunchStats returned = observed.forEach(50, i -> values[i] = i);
        observed.map(50, i -> values);
        observed.reduceInt(50, 0, i -> values[i], Integer::sum);
        device.scan(values, Math::max);
        assertEquals(3, heard.size());
        assertSame(returned, heard.get(0));
        assertEquals(device.name().equals("jvm"), heard.get(2).bytesUploaded() == 0);
    }
}
