package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sassafras.Device;
import dev.sassafras.LongIndexKernel;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Launches and reductions over a {@code long} count. */
class LongCountsTest extends HandingBack {
    private static final String RUN_SHIFT = "sassafras.test.runShift";

    /** As a small count is taken, and as one beyond an int is. */
    private static void inRunsOfAnyLength(IntConsumer test) {
        try {
            for (int shift : new int[] {0, 1, 3}) {
                System.setProperty(RUN_SHIFT, "" + shift);
                test.accept(shift);
            }
        } finally {
            System.clearProperty(RUN_SHIFT);
        }
    }

    private static LongIndexKernel adding(long[] values) {
        return i -> values[(int) i] += i + 1;
    }

    private static float sumOfRoots(Device device, long count) {
        return device.reduceLongRangeToFloat(count, 0, i -> (float) Math.sqrt(i), Float::sum);
    }

    private static long sumOfIndices(Device device, long count) {
        return device.reduceLongRangeToLong(count, 0, i -> i, Long::sum);
    }

    @OnEveryDevice
    void eachIndexRunsOnceAndTheLowestFailureWins(Device device) {
        inRunsOfAnyLength(shift -> {
            for (int count : new int[] {0, 1, 8, 9, N + 3}) {
                long[] values = new long[count];
                device.forEachLong(count, adding(values));
                assertArrayEquals(LongStream.rangeClosed(1, count).toArray(), values);
                assertEquals(
                        "Index " + count + " out of bounds for length " + count,
                        assertThrows(
                                        IndexOutOfBoundsException.class,
                                        () -> device.forEachLong(count + 99, adding(values)))
                                .getMessage());
            }
        });
        assertThrows(IllegalArgumentException.class, () -> device.forEachLong(-1, adding(null)));
    }

    @OnEveryDevice
    void termsAreCombinedInOrder(Device device) {
        inRunsOfAnyLength(shift -> {
            for (int count : new int[] {1, 9, 1500, N + 3}) {
                assertEquals(count * (count - 1L) / 2, sumOfIndices(device, count));
                assertEquals(count - 1, device.reduceLongRangeToInt(count, 0, i -> (int) i, (a, b) -> b));
                assertEquals(0.5, device.reduceLongRangeToDouble(count, 0, i -> i + 0.5, (a, b) -> a));
                try (Device jvm = Device.open("jvm")) {
                    assertEquals(sumOfRoots(jvm, count), sumOfRoots(device, count));
                }
            }
            record Stretch(long first, long end) {}
            Stretch whole = device.reduceLongRange(
                    1003,
                    null,
                    i -> new Stretch(i, i + 1),
                    (a, b) -> new Stretch(a.first, a.end == b.first ? b.end : -1));
            assertEquals(new Stretch(0, 1003), whole);
            long[] counts =
                    device.collectLongRange(1003, () -> new long[2], (both, i) -> both[(int) i & 1] += i, (a, b) -> {
                        a[0] += b[0];
                        a[1] += b[1];
                    });
            assertArrayEquals(new long[] {501 * 502, 501 * 501}, counts);
        });
        assertEquals(device.reduceFloat(N, 0, i -> (float) Math.sqrt(i), Float::sum), sumOfRoots(device, N));
        assertEquals(0, sumOfIndices(device, 0));
    }

    @OnCompiledDevices
    void aRunThatIsHandedBackTakesEffectOnce(Device device) {
        inRunsOfAnyLength(shift -> {
            int[] values = new int[N];
            device.forEachLong(N, i -> values[(int) i] += i % 9973 == 5 ? fromHost() : 1);
            assertArrayEquals(
                    IntStream.range(0, N).map(i -> i % 9973 == 5 ? 7 : 1).toArray(), values);
            assertEquals(
                    Arrays.stream(values).sum(),
                    device.reduceLongRangeToInt(N, 0, i -> i % 9973 == 5 ? fromHost() : 1, Integer::sum));
        });
    }

    @OnCompiledDevices
    void theCountMayBeBeyondAnInt(Device device) {
        assumeTrue(device.name().startsWith("gpu") || Boolean.getBoolean("sassafras.test.thorough"));
        long count = (1L << 32) + 5;
        assertEquals((count - 1) / 2 * count, sumOfIndices(device, count));
        long[] marks = new long[5];
        device.forEachLong(count, i -> {
            if (i % (1 << 30) == 4) {
                marks[(int) (i >> 30)] += i;
            }
        });
        assertArrayEquals(LongStream.range(0, 5).map(k -> (k << 30) + 4).toArray(), marks);
    }
}
