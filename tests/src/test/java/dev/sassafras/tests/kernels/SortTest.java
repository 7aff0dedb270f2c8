package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("sets a system property")
class SortTest {
    private static final String BY_BLOCKS = "sassafras.test.sortByBlocks";

    /** Around a tile, and around a thread's stretch. */
    private static final int[] SIZES = {0, 1, 2, 33, 4095, 4096, 4097, 8193, 70_001};

    private static final List<LongUnaryOperator> PATTERNS = List.of(
            i -> mix(i),
            i -> 7,
            i -> i,
            i -> -i,
            i -> mix(i) % 5,
            i -> mix(i) % 3 == 0 ? mix(i) : 1,
            i -> mix(i) << 40);

    private record Row(int id, int small, long wide, double real, String name, Long boxed) {}

    private static long mix(long i) {
        long mixed = (i + 1) * 0x9E3779B97F4A7C15L;
        return (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
    }

    private static List<Row> rows(int count) {
        double[] reals = {0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), 1.5, -2, Double.NEGATIVE_INFINITY};
        return IntStream.range(0, count)
                .mapToObj(i -> new Row(
                        i,
                        (int) (mix(i) % 9),
                        mix(i % 5000),
                        reals[(int) (mix(i) >>> 40) % reals.length],
                        "n" + mix(i) % 300,
                        mix(i + 7) % 1000))
                .toList();
    }

    @OnEveryDevice
    void arraysAreSortedAsByTheJdk(Device device) {
        for (int size : SIZES) {
            PATTERNS.forEach(pattern -> sortEachType(device, size, pattern));
        }
    }

    @OnCompiledDevices
    void blocksSortAlike(Device device) {
        System.setProperty(BY_BLOCKS, "true");
        try {
            for (int size : new int[] {2, 4096, 9001}) {
                sortEachType(device, size, PATTERNS.get(0));
                sortEachType(device, size, PATTERNS.get(5));
            }
        } finally {
            System.clearProperty(BY_BLOCKS);
        }
    }

    /** A block then takes several tiles, and a thread a longer stretch. */
    @OnCompiledDevices
    void aKeptArrayStaysOnTheDevice(Device device) {
        int[] values = new SplittableRandom(1)
                .ints(device.name().equals("cpu") ? 1_100_000 : 20_000_001)
                .toArray();
        int[] expected = values.clone();
        Arrays.parallelSort(expected);
        AtomicLong moved = new AtomicLong();
        try (Resident kept = device.keep(values)) {
            device.withListener(stats -> moved.addAndGet(stats.bytesUploaded() + stats.bytesDownloaded()))
                    .sort(values);
            kept.download();
        }
        assertArrayEquals(expected, values);
        assertTrue(moved.get() > 0 && moved.get() < 100_000, moved + " bytes moved");
    }

    private static void sortEachType(Device device, int size, LongUnaryOperator pattern) {
        long[] longs = LongStream.range(0, size).map(pattern).toArray();
        int[] ints = Arrays.stream(longs)
                .mapToInt(value -> (int) (value ^ value >>> 40))
                .toArray();
        double[] doubles =
                Arrays.stream(longs).mapToDouble(Double::longBitsToDouble).toArray();
        float[] floats = new float[size];
        IntStream.range(0, size).forEach(i -> floats[i] = Float.intBitsToFloat(ints[i]));
        Object[] expected = {ints.clone(), longs.clone(), floats.clone(), doubles.clone()};
        Arrays.sort((int[]) expected[0]);
        Arrays.sort((long[]) expected[1]);
        Arrays.sort((float[]) expected[2]);
        Arrays.sort((double[]) expected[3]);
        device.sort(ints);
        device.sort(longs);
        device.sort(floats);
        device.sort(doubles);
        assertArrayEquals(expected, new Object[] {ints, longs, floats, doubles}, size + " elements");
    }

    @OnEveryDevice
    void objectsKeepTheirOrderAmongEqualKeys(Device device) {
        Comparator<Row> byKeys = Comparator.comparingInt(Row::small)
                .thenComparing(Comparator.comparingDouble(Row::real).reversed())
                .thenComparing(Row::boxed);
        Comparator<Row> byName = (one, other) -> one.name.compareTo(other.name);
        for (int size : new int[] {0, 1, 2, 5, 4097, 20_001}) {
            List<Row> rows = rows(size);
            for (int limit : new int[] {1, 3, 700, Integer.MAX_VALUE}) {
                assertEquals(
                        rows.stream().sorted(byKeys).limit(limit).toList(),
                        device.stream(rows).sorted(byKeys).limit(limit).toList());
                assertEquals(
                        rows.stream().sorted(byName).limit(limit).toList(),
                        device.stream(rows).sorted(byName).limit(limit).toList());
                assertEquals(
                        rows.stream()
                                .filter(row -> row.small != 0)
                                .sorted(Comparator.comparingLong(Row::wide))
                                .limit(limit)
                                .toList(),
                        device.stream(rows)
                                .filter(row -> row.small != 0)
                                .sorted(Comparator.comparingLong(Row::wide))
                                .limit(limit)
                                .toList());
            }
        }
    }

    @OnEveryDevice
    void theLeastNumbersAreFoundWithoutSortingAll(Device device) {
        for (LongUnaryOperator pattern : PATTERNS) {
            long[] values = LongStream.range(0, 50_000).map(pattern).toArray();
            assertArrayEquals(
                    Arrays.stream(values).sorted().skip(5).limit(100).toArray(),
                    device.stream(values).sorted().skip(5).limit(100).toArray());
        }
    }

    @OnEveryDevice
    void aKeyFailsOnlyIfTheComparatorAsksForIt(Device device) {
        List<Row> rows = rows(500);
        Comparator<Row> neverTied =
                Comparator.comparingInt((Row row) -> -row.id).thenComparingInt(row -> 1 / row.small);
        assertEquals(
                rows.stream().sorted(neverTied).toList(),
                device.stream(rows).sorted(neverTied).toList());

        Comparator<Row> failing = Comparator.comparingInt(row -> new int[row.id % 100 == 42 ? -row.id : 1].length);
        var thrown = assertThrows(
                NegativeArraySizeException.class,
                () -> device.stream(rows).sorted(failing).toList());
        assertEquals("-42", thrown.getMessage());
        assertEquals(
                rows.subList(42, 43),
                device.stream(rows.subList(42, 43)).sorted(failing).toList());
    }

    @OnEveryDevice
    void aComparatorThatBreaksItsContractLosesNoElement(Device device) {
        List<Row> rows = rows(3000);
        Comparator<Row> arbitrary = (one, other) -> (int) (mix(one.id * 3000L + other.id) >> 62);
        var thrown = assertThrows(
                IllegalArgumentException.class,
                () -> device.stream(rows).sorted(arbitrary).toList());
        assertEquals("Comparison method violates its general contract!", thrown.getMessage());
    }
}
