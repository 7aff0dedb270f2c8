import dev.sassafras.*;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.*;

/** The JDK's collections and their kin, filled on one side and used on the other. */
public class Containers {
    enum Kind {
        BOND,
        SHARE,
        FUND
    }

    record Key(String name, int year, Kind kind) {}
    /** All of these land in one bucket, which becomes a tree ordered by compareTo. */
    record Clash(int id) implements Comparable<Clash> {
        @Override
        public int hashCode() {
            return 42;
        }

        @Override
        public int compareTo(Clash other) {
            return Integer.compare(other.id, id);
        }
    }
    /** These collide too, and have no order. */
    record Blur(long id) {
        @Override
        public int hashCode() {
            return -1;
        }
    }

    record Trade(String desk, Kind kind, int size) {}

    static final List<Trade> TRADES = List.of(
            new Trade("oslo", Kind.FUND, 30),
            new Trade("lima", Kind.BOND, 70),
            new Trade("oslo", Kind.BOND, 30),
            new Trade("kobe", Kind.SHARE, 5),
            new Trade("lima", Kind.FUND, 70));

    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }

    static Key key(int k) {
        return new Key("k" + k % 10, 2000 + k, Kind.values()[k % 3]);
    }

    static void lists(Device gpu) {
        List<List<Integer>> lists = List.of(new ArrayList<>(), new ArrayList<>(List.of(5, 1, 300)));
        gpu.forEach(lists, list -> {
            for (int k = 0; k < 14; k++) list.add(k * 100);
            list.remove(1);
            list.remove((Integer) 300);
            list.subList(2, 6).clear();
            list.removeIf(v -> v % 400 == 0);
        });
        lists.get(0).add(-1);
        show("host lists grown", lists);
        show("changed while iterating", gpu.map(lists, list -> {
            try {
                for (int v : list) list.add(v);
                return "quiet";
            } catch (ConcurrentModificationException e) {
                return "caught";
            }
        }));
        show("immutable lists", gpu.map(List.of(List.of(1), List.of(1, 2), List.of(1, 2, 3)), list -> {
            try {
                list.add(0);
                return null;
            } catch (UnsupportedOperationException e) {
                return List.of(list.size(), list.hashCode());
            }
        }));
        ArrayDeque<Integer> queue = new ArrayDeque<>(List.of(1, 2, 3));
        gpu.forEach(1, i -> {
            for (int k = 0; k < 40; k++) {
                queue.addFirst(k);
                if (k % 2 == 0) queue.addLast(queue.pollLast() + k);
            }
        });
        show(
                "deque wraps and grows",
                queue.size(),
                queue.peekFirst(),
                queue.peekLast(),
                List.copyOf(queue).hashCode());
    }

    static void maps(Device gpu) {
        Map<Key, Integer> byKey = new HashMap<>();
        for (int k = 0; k < 1000; k += 2) byKey.put(key(k), k);
        int[] found = new int[1000];
        gpu.forEach(1000, i -> found[i] = byKey.getOrDefault(key(i), -1));
        show(
                "record keys read on device",
                found[998],
                found[999],
                Arrays.stream(found).sum());
        Map<Key, Integer> filled = gpu.map(List.of(1000), n -> {
                    Map<Key, Integer> map = new HashMap<>();
                    for (int k = 0; k < n; k++) map.put(key(k), k);
                    map.values().removeIf(v -> v % 2 == 1);
                    return map;
                })
                .get(0);
        show("record keys read on host", filled.size(), filled.get(key(500)), byKey.equals(filled));
        Map<Kind, Integer> byKind = new HashMap<>(Map.of(Kind.BOND, 1000));
        gpu.forEach(1, i -> {
            for (Trade t : TRADES) byKind.merge(t.kind, t.size, Integer::sum);
            byKind.put(null, 0);
        });
        show(
                "enum keys",
                byKind.get(Kind.BOND),
                byKind.get(Kind.SHARE),
                byKind.get(Kind.FUND),
                byKind.get(null),
                byKind.size());
        Map<Clash, Integer> crowded = new HashMap<>();
        for (int k = 0; k < 60; k++) crowded.put(new Clash(k * 7 % 60), k);
        show("tree bucket read on device", gpu.map(List.of(0, 7, 59, 60), id -> crowded.get(new Clash(id))));
        gpu.forEach(1, i -> {
            for (int k = 0; k < 90; k++) {
                crowded.put(new Clash(60 + k * 11 % 90), k);
                crowded.remove(new Clash(k * 3));
            }
        });
        show(
                "tree bucket changed on device",
                crowded.size(),
                IntStream.range(0, 150)
                        .filter(k -> crowded.containsKey(new Clash(k)))
                        .sum());
        Set<Blur> blurs = new HashSet<>();
        for (int k = 0; k < 20; k++) blurs.add(new Blur(k * 2));
        gpu.forEach(1, i -> {
            for (int k = 0; k < 20; k++) blurs.add(new Blur(k * 5));
        });
        show(
                "unordered tree bucket",
                blurs.size(),
                LongStream.range(0, 99).filter(k -> blurs.contains(new Blur(k))).sum());
        TreeMap<String, Integer> sorted = new TreeMap<>(Comparator.reverseOrder());
        for (int k = 0; k < 30; k++) sorted.put("n" + k, k);
        show(
                "tree map read on device",
                gpu.map(
                        List.of("n15x", "a", "z"),
                        s -> sorted.ceilingKey(s) + " " + sorted.headMap(s).size()));
        gpu.forEach(1, i -> {
            for (int k = 0; k < 27; k++) sorted.remove("n" + k * 7 % 30);
            sorted.put("m", -1);
        });
        sorted.put("n5x", -2);
        show("tree map changed on device", sorted);
    }

    static void sorting(Device gpu) {
        int[][] rows = new int[3][];
        Arrays.setAll(
                rows,
                r -> IntStream.range(0, 5 + r * r * 150)
                        .map(k -> k * 0x9e3779b1 >> 20)
                        .toArray());
        gpu.forEach(3, r -> Arrays.sort(rows[r]));
        show("ints sorted", rows[0], Arrays.deepHashCode(rows));
        double[] odd = {0.0, Double.NaN, -0.0, 2.5, Double.NEGATIVE_INFINITY, -0.0};
        gpu.forEach(1, i -> Arrays.sort(odd));
        show("doubles sorted", odd);
        Integer[] tens = IntStream.range(0, 200).map(k -> k * 37 % 200).boxed().toArray(Integer[]::new);
        gpu.forEach(1, i -> Arrays.sort(tens, Comparator.comparingInt(v -> v % 10)));
        show("sort is stable", Arrays.copyOf(tens, 4), Arrays.hashCode(tens));
        List<Trade> trades = new ArrayList<>(TRADES);
        gpu.forEach(
                1,
                i -> trades.sort(Comparator.comparingInt(Trade::size)
                        .reversed()
                        .thenComparing(Trade::desk)
                        .thenComparing(Trade::kind)));
        show("comparator chain", trades.stream().map(TRADES::indexOf).toArray());
    }

    static void streams(Device gpu) {
        show(
                "int stream",
                gpu.map(
                        List.of(0, 10, 1000),
                        n -> IntStream.range(0, n)
                                .filter(k -> k % 3 != 0)
                                .mapToLong(k -> k * k)
                                .sum()));
        show(
                "joining",
                gpu.map(
                        List.of(0, 30, 99),
                        least -> TRADES.stream()
                                .filter(t -> t.size >= least)
                                .map(Trade::desk)
                                .distinct()
                                .sorted()
                                .collect(Collectors.joining("+", "(", ")"))));
        Map<String, Integer> totals = gpu.map(
                        List.of(TRADES),
                        all -> all.stream()
                                .collect(Collectors.groupingBy(Trade::desk, Collectors.summingInt(Trade::size))))
                .get(0);
        show("grouping", new TreeMap<>(totals), totals.get("oslo"));
        show(
                "lazy stream",
                gpu.map(
                        List.of(3),
                        n -> Stream.iterate(n, v -> v * 2)
                                .flatMap(v -> Stream.of(v, -v))
                                .limit(5)
                                .toList()));
        List<Optional<String>> desks = gpu.map(
                List.of(5, 6),
                n -> TRADES.stream().filter(t -> t.size == n).findFirst().map(Trade::desk));
        show("optional", desks, gpu.map(desks, o -> {
            try {
                return o.get();
            } catch (NoSuchElementException e) {
                return "none";
            }
        }));
    }

    static void numbers(Device gpu) {
        AtomicLong sum = new AtomicLong(1L << 40), largest = new AtomicLong(-1);
        gpu.forEach(4000, i -> {
            sum.addAndGet(i);
            largest.accumulateAndGet(i * 7919L % 4001, Math::max);
        });
        show("atomic long", sum, largest);
        show("seeded random", gpu.map(List.of(1L, -99L), seed -> {
            Random r = new Random(seed);
            return List.of(r.nextInt(), r.nextInt(1000), r.nextLong(), (int) (r.nextDouble() * 1e9), r.nextBoolean());
        }));
        Random shared = new Random(7);
        int[] draws = new int[2000];
        gpu.forEach(draws.length, i -> draws[i] = shared.nextInt());
        show("one random for all threads", Arrays.stream(draws).asLongStream().sum(), shared.nextInt());
        BigInteger prime = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
        List<BigInteger> factorials = gpu.map(List.of(0, 21, 40), n -> {
            BigInteger product = BigInteger.ONE;
            for (int k = 2; k <= n; k++) product = product.multiply(BigInteger.valueOf(k));
            return product;
        });
        show("big integers made on device", factorials);
        show(
                "big integer arithmetic",
                gpu.map(
                        factorials,
                        f -> f.negate()
                                .modPow(BigInteger.valueOf(65_537), prime)
                                .toString()));
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            lists(gpu);
            maps(gpu);
            sorting(gpu);
            streams(gpu);
            numbers(gpu);
        }
    }
}
