package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whole calls of pipelines and sorts, beside the parallel streams and {@code Arrays.parallelSort} that they replace. */
final class Streams implements Rate {
    private static final int FEW = 4_000;
    private static final int RECORDS = 4_000_000;
    private static final long NANOS_A_ROW = 150_000_000;
    private static final List<String> PARTS = List.of("sort", "filter", "group", "kept", "records", "few", "cub");

    private record Sale(int id, int shop, int product, int customer, int skewed, long cents) {}

    private record Pattern(String name, LongUnaryOperator value) {}

    private static final List<Pattern> PATTERNS = List.of(
            new Pattern("random", i -> mix(i) >> 32),
            new Pattern("skewed", i -> mix(i) >>> 33 >> (mix(i + 1) & 31)),
            new Pattern("equal", i -> 7),
            new Pattern("sorted", i -> i));

    private final List<String> lines = new ArrayList<>();
    private Device device;
    private boolean isDetailed;
    private boolean isSmall;
    private boolean isParallel;

    private static long mix(long i) {
        long mixed = (i + 1) * 0x9E3779B97F4A7C15L;
        return (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
    }

    @Override
    public String measure(Device on, boolean small) throws Exception {
        return measure(on, small, List.of());
    }

    /** Each word names one of the parts. With {@code launches}, a row also lists each launch's microseconds. */
    @Override
    public String measure(Device on, boolean small, List<String> only) throws Exception {
        device = on;
        isSmall = small;
        isDetailed = only.contains("launches");
        lines.add("medians in ms");
        for (String part : only.stream().anyMatch(PARTS::contains) ? only : small ? List.of("few") : PARTS) {
            switch (part) {
                case "sort" -> sortInts(1 << 26);
                case "filter" -> filterInts(1 << 28);
                case "group" -> group(sales(RECORDS), "");
                case "kept" -> groupKept(sales(RECORDS));
                case "records" -> sortRecords(sales(RECORDS));
                case "few" -> {
                    sortInts(FEW);
                    filterInts(FEW);
                    group(sales(FEW), "");
                    groupKept(sales(FEW));
                    sortRecords(sales(FEW));
                }
                case "cub" -> {
                    Optional<Reference> cub = Reference.build(device, "Streams");
                    lines.add("CUB: " + (cub.isPresent() ? cub.get().run() : "needs a GPU"));
                }
                default -> {}
            }
        }
        return String.join("\n    ", lines);
    }

    private static List<Sale> sales(int count) {
        List<Sale> sales = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int draw = (int) (mix(i) >>> 33);
            sales.add(new Sale(
                    i, draw % 10, draw % 1000, draw % 1_000_000, draw % 1_000_000 >> (i & 31), mix(-i) >>> 40));
        }
        return sales;
    }

    private void sortInts(int count) {
        int[] values = new int[count];
        for (Pattern pattern : PATTERNS) {
            int[] unsorted = new int[count];
            Arrays.parallelSetAll(unsorted, i -> (int) pattern.value.applyAsLong(i));
            row(
                    count,
                    "sort " + pattern.name,
                    () -> System.arraycopy(unsorted, 0, values, 0, count),
                    on -> {
                        on.sort(values);
                        return values;
                    },
                    () -> {
                        Arrays.parallelSort(values);
                        return values;
                    });
        }
    }

    private void filterInts(int count) {
        int[] values = new int[count];
        Arrays.parallelSetAll(values, i -> (int) (mix(i) >> 32));
        try (Resident kept = device.keep(values)) {
            // The last element alone comes down, so that the compaction is what is timed.
            long even = Arrays.stream(values)
                    .parallel()
                    .filter(value -> (value & 1) == 0)
                    .count();
            row(
                    count,
                    "filter kept",
                    on -> on.stream(values)
                            .filter(value -> (value & 1) == 0)
                            .skip(even - 1)
                            .toArray(),
                    () -> {
                        int[] all = Arrays.stream(values)
                                .parallel()
                                .filter(value -> (value & 1) == 0)
                                .toArray();
                        return new int[] {all[all.length - 1]};
                    });
            row(
                    count,
                    "statistics kept",
                    on -> on.stream(values).summaryStatistics().toString(),
                    () -> Arrays.stream(values).parallel().summaryStatistics().toString());
            kept.download();
        }
    }

    private void groupKept(List<Sale> sales) {
        try (Resident kept = device.keep(sales)) {
            group(sales, " kept");
            kept.download();
        }
    }

    private Stream<Sale> of(Device on, List<Sale> sales) {
        return on != null ? on.stream(sales) : isParallel ? sales.parallelStream() : sales.stream();
    }

    private void group(List<Sale> sales, String suffix) {
        int count = sales.size();
        row(
                count,
                "10 keys" + suffix,
                on -> of(on, sales).collect(Collectors.groupingBy(Sale::shop, Collectors.summingLong(Sale::cents))));
        row(
                count,
                "1,000 keys" + suffix,
                on -> of(on, sales).collect(Collectors.groupingBy(Sale::product, Collectors.summingLong(Sale::cents))));
        row(
                count,
                "10^6 keys" + suffix,
                on -> of(on, sales)
                        .collect(Collectors.groupingBy(Sale::customer, Collectors.summingLong(Sale::cents))));
        row(
                count,
                "skewed keys" + suffix,
                on -> of(on, sales).collect(Collectors.groupingBy(Sale::skewed, Collectors.summingLong(Sale::cents))));
        row(
                count,
                "equal keys" + suffix,
                on -> of(on, sales)
                        .collect(Collectors.groupingBy(sale -> sale.id >> 31, Collectors.summingLong(Sale::cents))));
        row(
                count,
                "toMap" + suffix,
                on -> of(on, sales).collect(Collectors.toMap(Sale::product, Sale::cents, Long::sum)));
        row(
                count,
                "own HashMap" + suffix,
                on -> of(on, sales)
                        .collect(
                                HashMap<Integer, Long>::new,
                                (map, sale) -> map.merge(sale.product, sale.cents, Long::sum),
                                (left, right) -> right.forEach((key, sum) -> left.merge(key, sum, Long::sum))));
    }

    private void sortRecords(List<Sale> sales) {
        int count = sales.size();
        row(
                count,
                "by a key",
                on -> of(on, sales)
                        .sorted(Comparator.comparingLong(Sale::cents))
                        .toList());
        row(
                count,
                "by a skewed key",
                on -> of(on, sales)
                        .sorted(Comparator.comparingInt(Sale::skewed))
                        .toList());
        row(
                count,
                "by a sorted key",
                on -> of(on, sales).sorted(Comparator.comparingInt(Sale::id)).toList());
        row(
                count,
                "by an equal key",
                on -> of(on, sales)
                        .sorted(Comparator.comparingInt(sale -> sale.id >> 31))
                        .toList());
        row(
                count,
                "by a comparator",
                on -> of(on, sales)
                        .sorted((one, other) -> Long.compare(one.cents, other.cents))
                        .toList());
        row(
                count,
                "the least 10",
                on -> of(on, sales)
                        .sorted(Comparator.comparingLong(Sale::cents))
                        .limit(10)
                        .toList());
    }

    /** The call is given null for the parallel stream. */
    private void row(int count, String name, Function<Device, ?> call) {
        row(count, name, call, () -> call.apply(null));
    }

    private void row(int count, String name, Function<Device, ?> call, Supplier<?> jdk) {
        row(count, name, () -> {}, call, jdk);
    }

    private void row(int count, String name, Runnable reset, Function<Device, ?> call, Supplier<?> jdk) {
        reset.run();
        // The JDK's parallel sort of objects does not always keep the order of equal ones.
        isParallel = false;
        Object expected = jdk.get();
        isParallel = true;
        expected = expected instanceof int[] values ? values.clone() : expected;
        reset.run();
        call.apply(device);
        double ours = median(reset, () -> call.apply(device));
        double theirs = median(reset, jdk::get);
        List<LaunchStats> launches = new ArrayList<>();
        reset.run();
        if (!Objects.deepEquals(expected, call.apply(device.withListener(launches::add)))) {
            throw new IllegalStateException("The device's output is not the JDK's: " + name);
        }
        lines.add(String.format(
                Locale.ROOT,
                "%,11d %-18s %8.3f (kernels %7.3f), JDK %8.3f, %6.2f times as fast",
                count,
                name,
                ours,
                launches.stream()
                                .mapToLong(launch -> launch.kernelTime().toNanos())
                                .sum()
                        / 1e6,
                theirs,
                theirs / ours));
        if (isDetailed) {
            lines.add(launches.stream()
                    .map(launch -> launch.kernelTime().toNanos() / 1000 + "/"
                            + launch.totalTime().toNanos() / 1000)
                    .collect(Collectors.joining(" ", "        ", "")));
        }
    }

    /** Of the later half of the calls, which the JIT has had time for. */
    private double median(Runnable reset, Runnable work) {
        List<Long> nanos = new ArrayList<>();
        long first = System.nanoTime();
        while (nanos.size() < (isSmall ? 1 : 3) || !isSmall && System.nanoTime() - first < NANOS_A_ROW) {
            reset.run();
            long start = System.nanoTime();
            work.run();
            nanos.add(System.nanoTime() - start);
        }
        long[] later = nanos.stream()
                .skip(nanos.size() < 6 ? 0 : nanos.size() / 2)
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        return later[later.length / 2] / 1e6;
    }
}
