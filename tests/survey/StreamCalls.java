import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Calls of streams and collectors. */
final class StreamCalls {
    private StreamCalls() {}

    static Object make(int call, Data d) {
        return switch (call) {
            case 0 ->
                d.words.stream()
                        .map(String::length)
                        .sorted(Comparator.reverseOrder())
                        .skip(1)
                        .limit(4)
                        .toList();
            case 1 ->
                d.words.stream()
                        .collect(Collectors.groupingBy(
                                String::length,
                                TreeMap::new,
                                Collectors.mapping(word -> word.charAt(0), Collectors.toSet())));
            case 2 ->
                d.words.stream().collect(Collectors.partitioningBy(word -> word.contains("o"), Collectors.counting()));
            case 3 -> d.words.stream().collect(Collectors.toMap(String::length, word -> word));
            case 4 ->
                d.words.stream()
                        .collect(Collectors.toMap(String::length, word -> word, String::concat, LinkedHashMap::new));
            case 5 ->
                d.words.stream()
                        .collect(Collectors.teeing(
                                Collectors.averagingInt(String::length), Collectors.toUnmodifiableList(), List::of));
            case 6 ->
                d.words.stream()
                        .dropWhile(word -> word.length() < 4)
                        .takeWhile(word -> word.length() > 3)
                        .collect(Collectors.toCollection(TreeSet::new));
            case 7 ->
                d.counts.entrySet().stream()
                        .max(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                        .get()
                        .getKey();
            case 8 ->
                d.words.stream().flatMapToInt(String::chars).distinct().sorted().toArray();
            case 9 ->
                d.words.stream().reduce("", (a, b) -> b + a) + d.words.stream().anyMatch(String::isEmpty);
            case 10 ->
                Stream.concat(d.words.stream(), Stream.ofNullable(d.wide)).toArray(String[]::new);
            case 11 -> Arrays.stream(d.ints).summaryStatistics();
            case 12 -> Arrays.stream(d.longs).mapToDouble(value -> value / 3.0).average();
            case 13 ->
                IntStream.iterate(1, value -> value < d.large, value -> value * 3)
                        .boxed()
                        .collect(Collectors.toList());
            case 14 ->
                LongStream.rangeClosed(1, d.small)
                        .map(value -> value * value)
                        .iterator()
                        .nextLong();
            case 15 -> d.wide.codePoints().mapToObj(Character::toString).collect(Collectors.joining("/"));
            case 16 -> "a\nb\r\n  c".lines().count() + " x\n  y".indent(d.small) + " x\n  y".stripIndent();
            case 17 -> d.bits.stream().sum();
            case 18 -> new Random(d.small).ints(5, 0, 100).toArray();
            case 19 -> Survey.edit(d.words.stream(), Stream::count).count();
            default -> null;
        };
    }
}
