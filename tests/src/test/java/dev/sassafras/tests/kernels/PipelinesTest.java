package dev.sassafras.tests.kernels;

import static java.util.stream.Collectors.averagingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.summingDouble;
import static java.util.stream.Collectors.summingInt;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@link RandomPipelinesTest} leaves out. The compiler sees each of these pipelines whole. */
class PipelinesTest {
    private record Sale(int id, String region, long cents) {}

    private static List<Sale> sales(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Sale(i, (i % 3 == 0 ? "r" : "R") + i * 7 % 13, i * 7919L % 10_007))
                .toList();
    }

    /** With null for the device, the JDK's. */
    private static Stream<Sale> of(Device device, List<Sale> sales) {
        return device == null ? sales.stream() : device.stream(sales);
    }

    /** Maps are compared as text, so that their order counts. */
    private static List<Object> collected(Device device, List<Sale> sales) {
        Supplier<Map<String, String>> anyCase = () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        return List.of(
                of(device, sales).collect(groupingBy(Sale::cents, counting())).toString(),
                of(device, sales)
                        .collect(groupingBy(Sale::region, averagingInt(Sale::id)))
                        .toString(),
                of(device, sales)
                        .collect(groupingBy(Sale::region, summingDouble(Sale::cents)))
                        .toString(),
                of(device, sales)
                        .collect(partitioningBy(sale -> sale.id % 5 == 1, summingInt(Sale::id)))
                        .toString(),
                of(device, sales)
                        .collect(toMap(Sale::region, sale -> "" + sale.id % 10, String::concat, anyCase))
                        .toString(),
                of(device, sales).collect(toMap(Sale::id, Sale::cents)).toString(),
                of(device, sales)
                        .filter(sale -> sale.id % 2 == 0)
                        .collect(groupingBy(sale -> sale.id % 7, mapping(Sale::id, toList())))
                        .toString(),
                of(device, sales).map(Sale::region).collect(joining(",")),
                of(device, sales)
                        .collect(Collectors.summarizingLong(Sale::cents))
                        .toString(),
                of(device, sales)
                        .filter(sale -> sale.id % 3 != 0)
                        .collect(groupingBy(Sale::cents))
                        .toString(),
                of(device, sales)
                        .flatMap(sale -> sale.id % 3 == 0 ? null : Stream.of(sale.id, -1))
                        .toList(),
                of(device, sales).filter(sale -> sale.id % 3 != 0).count(),
                of(device, sales).max(Comparator.comparingLong(sale -> sale.cents % 5)),
                of(device, sales).mapToInt(Sale::id).filter(id -> id % 3 != 0).reduce((left, right) -> right),
                of(device, sales).reduce(0L, (sum, sale) -> sum + sale.cents, Long::sum),
                of(device, sales).map(Sale::cents).reduce(100L, Long::sum),
                of(device, sales).mapToInt(Sale::id).collect(BitSet::new, BitSet::set, BitSet::or));
    }

    /** With 13 keys, a {@code HashMap} is about to grow. With 10,007, the table of keys is too small at first. */
    @OnEveryDevice
    void collectorsGiveWhatTheyGiveInTheJdk(Device device) {
        for (int size : new int[] {0, 1, 13, 14, 500, 12_000}) {
            assertEquals(collected(null, sales(size)), collected(device, sales(size)), size + " items");
        }
    }

    @OnEveryDevice
    void theFirstOfEqualKeysIsKept(Device device) {
        List<Sale> sales = sales(30_000);
        List<String> regions = device.stream(sales).map(Sale::region).distinct().toList();
        List<String> expected = sales.stream().map(Sale::region).distinct().toList();
        assertEquals(expected.size(), regions.size());
        IntStream.range(0, regions.size()).forEach(i -> assertSame(expected.get(i), regions.get(i)));

        Map<String, Long> apart =
                device.stream(sales).collect(groupingBy(Sale::region, IdentityHashMap::new, counting()));
        assertEquals(sales.size(), apart.size());
    }

    @OnEveryDevice
    void nullsAreTreatedAsInTheJdk(Device device) {
        List<Sale> sales = List.of(new Sale(0, "a", 0), new Sale(1, null, 0), new Sale(1, null, 1));
        assertEquals(
                Arrays.asList("a", null),
                device.stream(sales).map(Sale::region).distinct().toList());
        var thrown = assertThrows(
                NullPointerException.class, () -> device.stream(sales).collect(groupingBy(Sale::region, counting())));
        assertEquals("element cannot be mapped to a null key", thrown.getMessage());
        assertThrows(
                NullPointerException.class,
                () -> device.stream(sales).map(Sale::region).skip(1).findFirst());
        var twice = assertThrows(
                IllegalStateException.class, () -> device.stream(sales).collect(toMap(Sale::id, Sale::cents)));
        assertEquals("Duplicate key 1 (attempted merging values 0 and 1)", twice.getMessage());
    }

    @OnEveryDevice
    void theFirstItemToFailInAGroupsCollectorCounts(Device device) {
        List<Sale> sales = sales(3000);
        var collector = groupingBy(
                (Sale sale) -> sale.id % 7,
                summingDouble((Sale sale) -> new int[sale.id >= 1000 ? -sale.id : 0].length));
        var thrown = assertThrows(
                NegativeArraySizeException.class, () -> device.stream(sales).collect(collector));
        assertEquals("-1000", thrown.getMessage());
    }

    @OnEveryDevice
    void aSearchLooksAtLittleOfAHugeRange(Device device) {
        AtomicLong seen = new AtomicLong();
        int[] found = device.range(0, Integer.MAX_VALUE)
                .filter(i -> seen.incrementAndGet() > 0 && i % 50_000 == 7)
                .limit(3)
                .toArray();
        assertArrayEquals(new int[] {7, 50_007, 100_007}, found);
        assertTrue(seen.get() < 1 << 20, seen + " were tested");
        assertEquals(
                List.of(7, 50_007, 100_007),
                device.range(0, 150_000).filter(i -> i % 50_000 == 7).boxed().toList());
    }

    @OnEveryDevice
    void sumsOfDoublesAreGroupedAsByReduce(Device device) {
        double[] values = new SplittableRandom(3).doubles(70_001, -1e9, 1e9).toArray();
        double expected = device.reduceDouble(values.length, 0, i -> values[i], Double::sum);
        assertEquals(expected, device.stream(values).sum());
        assertEquals(expected, device.stream(values).summaryStatistics().getSum());

        double[] infinities = {Double.NEGATIVE_INFINITY, 1, Double.POSITIVE_INFINITY};
        assertEquals(
                Arrays.stream(infinities).summaryStatistics().toString(),
                device.stream(infinities).summaryStatistics().toString());
    }

    @OnEveryDevice
    void anIteratorThrowsOnlyWhenItComesToTheFailure(Device device) {
        PrimitiveIterator.OfInt numbers =
                device.range(0, 10).map(i -> 10 / (i - 2)).iterator();
        assertEquals(List.of(-5, -10), List.of(numbers.next(), numbers.next()));
        assertThrows(ArithmeticException.class, numbers::hasNext);

        List<Sale> passed = new ArrayList<>();
        assertThrows(
                ArithmeticException.class,
                () -> device.stream(sales(5))
                        .filter(sale -> 9 / (sale.id - 2) < 0)
                        .forEachOrdered(passed::add));
        assertEquals(sales(2), passed);
    }

    @OnEveryDevice
    void aResultIsNoViewOfItsSource(Device device) {
        List<Sale> sales = new ArrayList<>(sales(3));
        List<List<Sale>> results = List.of(
                device.stream(sales).toList(),
                device.stream(sales).skip(1).limit(2).toList());
        sales.clear();
        assertEquals(List.of(sales(3), sales(3).subList(1, 3)), results);
        assertThrows(UnsupportedOperationException.class, results.get(0)::clear);
    }

    @OnEveryDevice
    void aStepIsUsedOnce(Device device) {
        int[] squares = new int[100];
        List<String> closed = new ArrayList<>();
        try (IntStream numbers = device.range(0, 100).onClose(() -> closed.add("closed"))) {
            numbers.forEach(i -> squares[i] = i * i);
            assertThrows(IllegalStateException.class, () -> numbers.limit(1));
        }
        assertEquals(99 * 99, squares[99]);
        assertEquals(List.of("closed"), closed);
        assertThrows(IllegalArgumentException.class, () -> device.range(0, 1).limit(-1));
        assertThrows(IllegalArgumentException.class, () -> device.range(-2, Integer.MAX_VALUE));
    }

    @OnCompiledDevices
    void keptDataStaysOnTheDevice(Device device) {
        int[] values = new int[1 << 20];
        AtomicLong moved = new AtomicLong();
        Device counting =
                device.withListener(stats -> moved.addAndGet(stats.bytesUploaded() + stats.bytesDownloaded()));
        try (Resident kept = device.keep(values)) {
            device.forEach(values.length, i -> values[i] = i * 31 % 1000);
            int[] least = counting.stream(values)
                    .filter(value -> value % 2 == 1)
                    .distinct()
                    .sorted()
                    .limit(3)
                    .toArray();
            assertArrayEquals(new int[] {1, 3, 5}, least);
            kept.download();
        }
        assertTrue(moved.get() > 0 && moved.get() < 100_000, moved + " bytes moved");
    }
}
