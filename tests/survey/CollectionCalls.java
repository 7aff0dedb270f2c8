import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.Stack;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;

/** Calls of the collections and {@code Arrays}. */
final class CollectionCalls {
    private CollectionCalls() {}

    static Object make(int call, Data d) {
        return switch (call) {
            case 0 -> d.words.get(d.large);
            case 1 -> new LinkedList<>(d.words).get(d.large);
            case 2 -> List.of(1, 2, 3).get(d.large);
            case 3 -> d.words.subList(3, d.small - 1);
            case 4 -> Survey.edit(d.words, list -> list.add(d.large, ""));
            case 5 ->
                Survey.edit(
                        d.words,
                        list -> list.sort(
                                Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder())));
            case 6 -> Survey.edit(d.words, list -> list.replaceAll(word -> word + d.small));
            case 7 -> Survey.edit(d.words, list -> Collections.shuffle(list, new Random(d.small)));
            case 8 -> Survey.edit(d.words, list -> Collections.rotate(list, d.small));
            case 9 -> Survey.edit(d.words, list -> list.retainAll(Set.of("fox", "dog", "cat")));
            case 10 ->
                Survey.edit(
                        new LinkedList<>(d.words), list -> list.listIterator(2).add(list.removeLast()));
            case 11 -> Survey.edit(new ArrayDeque<>(d.words), queue -> queue.push(queue.removeLast()));
            case 12 -> Survey.edit(new PriorityQueue<>(d.words), queue -> queue.add(queue.poll() + "z"));
            case 13 ->
                Survey.edit(new Stack<String>(), stack -> stack.addAll(d.words)).pop();
            case 14 -> new Vector<>(d.words).elementAt(d.large);
            case 15 ->
                List.of(
                        Collections.max(d.words),
                        Collections.frequency(d.words, "fox"),
                        Collections.binarySearch(List.of(1, 3, 5), d.small),
                        Collections.nCopies(2, 'x'));
            case 16 -> Collections.unmodifiableList(d.words).add("");
            case 17 ->
                Collections.synchronizedMap(d.counts).get("fox") + " " + Collections.singleton(1)
                        + Collections.emptyMap() + Collections.disjoint(d.words, Set.of());
            case 18 -> d.words.toArray(new String[0]);
            case 19 -> d.words.toArray(String[]::new);
            case 20 -> Survey.edit(d.counts, map -> map.computeIfAbsent("cat", String::length));
            case 21 -> Survey.edit(d.counts, map -> map.entrySet().removeIf(entry -> entry.getValue() > 3));
            case 22 -> Survey.edit(d.counts, map -> map.replaceAll((key, value) -> value * d.small));
            case 23 -> new HashMap<>(d.counts).clone();
            case 24 ->
                Survey.edit(
                        new LinkedHashMap<String, Integer>(4, 0.75f, true),
                        map -> d.words.forEach(word -> map.merge(word.substring(1, 2), 1, Integer::sum)));
            case 25 -> new TreeMap<>(d.counts).descendingMap().subMap("p", "c").toString();
            case 26 -> new TreeSet<>(d.words).floor("g") + new LinkedHashSet<>(d.words);
            case 27 -> new Hashtable<>(d.counts);
            case 28 ->
                Survey.edit(new IdentityHashMap<String, Integer>(), map -> map.put(d.line, 1))
                        .get(d.line);
            case 29 -> Map.copyOf(d.counts);
            case 30 -> Map.of(1, 2, 1, d.small);
            case 31 -> Map.ofEntries(Map.entry(1, 2), new AbstractMap.SimpleEntry<>(3, 4));
            case 32 -> Set.copyOf(d.words);
            case 33 -> Survey.edit(new EnumMap<Colour, Integer>(Colour.class), map -> map.put(Colour.BLUE, d.small));
            case 34 ->
                Survey.edit(d.byColour, map -> map.merge(Colour.RED, 1, Integer::sum))
                        .toString();
            case 35 ->
                EnumSet.complementOf(d.colours).toString()
                        + EnumSet.range(Colour.RED, Colour.GREEN)
                        + EnumSet.allOf(Colour.class).size();
            case 36 ->
                Survey.edit(d.bits, bits -> bits.flip(d.small, 200)).nextClearBit(d.small) + " " + d.bits.cardinality();
            case 37 ->
                Survey.edit(new BitSet(), bits -> bits.or(d.bits)).toString()
                        + d.bits.get(1, 70).toLongArray()[0];
            case 38 ->
                Optional.of(d.line)
                        .filter(String::isEmpty)
                        .or(() -> Optional.of(d.wide))
                        .map(String::length)
                        .orElseThrow();
            case 39 -> OptionalInt.empty().getAsInt();
            case 40 -> Survey.edit(d.ints, Arrays::sort);
            case 41 -> Survey.edit(d.longs, Arrays::sort);
            case 42 -> Survey.edit(d.line.toCharArray(), Arrays::sort);
            case 43 -> Survey.edit(new float[] {2, -0f, Float.NaN, 0, -1}, Arrays::sort);
            case 44 -> Survey.edit(d.words.toArray(), Arrays::sort);
            case 45 -> Survey.edit(d.ints, array -> Arrays.fill(array, 5, d.small, 0));
            case 46 ->
                List.of(
                        Arrays.equals(d.ints, d.ints.clone()),
                        Arrays.mismatch(d.longs, Arrays.copyOf(d.longs, 9)),
                        Arrays.compare(d.ints, 0, 20, d.ints, 1, 21));
            case 47 ->
                List.of(
                        Arrays.equals(new double[] {1, Double.NaN}, new double[] {1, 0.0 / 0}),
                        Arrays.mismatch(new float[] {1, 2, 0}, new float[] {1, 2, -0f}));
            case 48 ->
                Arrays.deepToString(new Object[] {Arrays.copyOfRange(d.ints, 2, 5), d.words.toArray()})
                        + Arrays.hashCode(d.longs);
            case 49 -> Arrays.asList(d.line, d.wide).indexOf(d.wide);
            case 50 -> new StringTokenizer(d.line, " o").countTokens();
            default -> null;
        };
    }
}
