package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Seeded pipelines give what the JDK's sequential ones give, or throw the same. They are built in a loop, so each kernel
 * has every stage that may come before it, and is compiled once for all seeds.
 */
class RandomPipelinesTest {
    private static final int SEEDS = Integer.getInteger("sassafras.test.pipelineSeeds", 300);
    private static final int[] SIZES = {0, 1, 2, 3, 31, 33, 100, 257, 1000, 1025, 4097, 9000};

    private record Row(int id, long key, String name) {}

    private record Outcome(Object result, String thrown) {}

    @OnEveryDevice
    void giveWhatTheJdkGives(Device device) {
        int failures = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Outcome expected = outcome(null, seed);
            assertEquals(expected, outcome(device, seed), "seed " + seed);
            failures += expected.thrown == null ? 0 : 1;
        }
        assertTrue(failures > SEEDS / 50 && failures < SEEDS / 2, failures + " pipelines throw");
    }

    private static Outcome outcome(Device device, int seed) {
        try {
            return new Outcome(run(device, new SplittableRandom(seed)), null);
        } catch (IllegalArgumentException e) {
            return new Outcome(null, e.getMessage());
        }
    }

    private static int mix(long value) {
        return (int) (value * 0x9E3779B97F4A7C15L >>> 33);
    }

    /** Fails for about one value in so many, unless that is 0. */
    private static long checked(long value, int rarity) {
        if (rarity > 0 && mix(value + rarity) % rarity == 0) {
            throw new IllegalArgumentException("Value " + value + " at " + rarity);
        }
        return value;
    }

    private static Row row(long value) {
        return new Row((int) value, value * 0x100000001L, (value & 1) == 0 ? "even" : value < 0 ? "below" : "above");
    }

    /** All sums of these are exact. */
    private static double real(long value) {
        return value % 97 == 13 ? Double.NaN : value % 11 == 0 ? -0.0 : value % 1000 / 4.0;
    }

    /** With null for the device, in the JDK. Of the four streams, the one at hand is not null. */
    private static Object run(Device device, SplittableRandom random) {
        int size = SIZES[random.nextInt(SIZES.length)];
        int spread = random.nextBoolean() ? 1 + random.nextInt(40) : 1 << 8 + random.nextInt(23);
        int[] data = random.ints(size, -spread / 4, spread).toArray();
        Stream<Row> rows = null;
        IntStream ints = null;
        LongStream longs = null;
        DoubleStream doubles = null;
        switch (random.nextInt(5)) {
            case 0 -> ints = device == null ? IntStream.range(-3, size - 3) : device.range(-3, size - 3);
            case 1 -> ints = device == null ? Arrays.stream(data) : device.stream(data);
            case 2 -> {
                long[] wide =
                        Arrays.stream(data).mapToLong(value -> value * 0x30001L).toArray();
                longs = device == null ? Arrays.stream(wide) : device.stream(wide);
            }
            default -> {
                List<Row> list =
                        Arrays.stream(data).mapToObj(RandomPipelinesTest::row).toList();
                rows = device == null ? list.stream() : device.stream(list);
            }
        }
        for (int steps = random.nextInt(7); steps > 0; steps--) {
            int step = random.nextInt(12);
            int n = 2 + random.nextInt(9);
            int rarity = random.nextInt(4) == 0 ? 1 + random.nextInt(2 * size + 1) : 0;
            int count = random.nextBoolean() ? random.nextInt(12) : random.nextInt(size + 2);
            if (rows != null) {
                switch (step) {
                    case 0, 1 -> rows = rows.filter(row -> mix(checked(row.id, rarity)) % n != 0);
                    case 2 -> rows = rows.map(row -> row(checked(row.id, rarity) / n));
                    case 3 -> rows = rows.sorted(Comparator.comparingInt((Row row) -> row.id % n));
                    case 4 -> rows = rows.sorted(Comparator.comparing(Row::name).reversed());
                    case 5 -> rows = rows.distinct();
                    case 6 -> rows = rows.limit(count);
                    case 7 -> rows = rows.skip(count);
                    case 8 -> rows = rows.takeWhile(row -> mix(checked(row.id, rarity)) % (count + 1) != 0);
                    case 9 -> rows = rows.dropWhile(row -> mix(checked(row.id, rarity)) % n != 0);
                    case 10 -> ints = rows.mapToInt(row -> (int) checked(row.id, rarity));
                    default -> longs = rows.mapToLong(Row::key);
                }
                rows = step < 10 ? rows : null;
            } else if (ints != null) {
                switch (step) {
                    case 0, 1 -> ints = ints.filter(value -> mix(checked(value, rarity)) % n != 0);
                    case 2 -> ints = ints.map(value -> mix(checked(value, rarity)) % (n * n) - n);
                    case 3 -> ints = ints.sorted();
                    case 4 -> ints = ints.distinct();
                    case 5 -> ints = ints.limit(count);
                    case 6 -> ints = ints.skip(count);
                    case 7 -> ints = ints.dropWhile(value -> mix(checked(value, rarity)) % (count + 1) != 0);
                    case 8 -> ints = ints.flatMap(value -> IntStream.range(value, value + (value & 3)));
                    case 9 -> rows = ints.mapToObj(value -> row(checked(value, rarity)));
                    case 10 -> longs = ints.asLongStream();
                    default -> doubles = ints.mapToDouble(RandomPipelinesTest::real);
                }
                ints = step < 9 ? ints : null;
            } else if (longs != null) {
                switch (step) {
                    case 0, 1 -> longs = longs.filter(value -> mix(checked(value, rarity)) % n != 0);
                    case 2, 3 -> longs = longs.map(value -> checked(value, rarity) * 0x9E3779B97F4A7C15L >> 6 * n);
                    case 4, 5 -> longs = longs.sorted();
                    case 6 -> longs = longs.distinct();
                    case 7 -> longs = longs.limit(count);
                    case 8 -> longs = longs.skip(count);
                    case 9 -> ints = longs.mapToInt(value -> (int) value);
                    default -> doubles = longs.mapToDouble(RandomPipelinesTest::real);
                }
                longs = step < 9 ? longs : null;
            } else {
                switch (step) {
                    case 0, 1, 2 -> doubles = doubles.filter(value -> checked((long) value, rarity) % n != 1);
                    case 3, 4 -> doubles = doubles.map(value -> -value);
                    case 5, 6, 7 -> doubles = doubles.sorted();
                    case 8 -> doubles = doubles.distinct();
                    case 9 -> doubles = doubles.limit(count);
                    default -> longs = doubles.mapToLong(Double::doubleToLongBits);
                }
                doubles = step < 10 ? doubles : null;
            }
        }

        // Each further kind of operation here would cost two kernels with all stages.
        int end = random.nextInt(6);
        int n = 2 + random.nextInt(200);
        if (rows != null && end < 2) {
            return rows.collect(Collectors.groupingBy(row -> row.id % n, Collectors.summingLong(Row::key)))
                    .toString();
        } else if (rows != null) {
            return end == 2 ? rows.findFirst() : rows.toList();
        } else if (ints != null) {
            return end == 0
                    ? ints.sum()
                    : end == 1 ? ints.allMatch(value -> mix(value) % n != 0) : Arrays.toString(ints.toArray());
        } else if (longs != null) {
            return end == 0 ? longs.findFirst() : Arrays.toString(longs.toArray());
        }
        return Arrays.toString(doubles.toArray());
    }
}
