package dev.sassafras.internal.stream;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.fused.AccumulateGroups;
import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Group;
import dev.sassafras.internal.fused.Recipe;
import dev.sassafras.internal.launch.InRounds;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collector;
import java.util.stream.IntStream;

/**
 * One of the JDK's collectors that make a map: {@code groupingBy}, {@code partitioningBy}, or {@code toMap} with a function
 * that merges. The device finds the groups by their keys' hashes. The host then puts one key for each into the map, in the
 * order and by the method that a sequential stream would.
 *
 * @param adder the accumulator for a key's container; null for {@code toMap}
 * @param recipe for the containers that the device fills; null for {@code partitioningBy}
 */
@SuppressWarnings("unchecked") // A collector's types tie its functions to each other and to the elements.
record Grouping(
        JdkFunction kind,
        Supplier<Object> maps,
        Function<Object, Object> classifier,
        BiConsumer<Object, Object> adder,
        Recipe recipe) {
    /** What stands for a value until the device has made it. */
    private record Placeholder(int group) {}

    /** Returns null for any other collector. */
    static Grouping of(Collector<Object, Object, Object> collector) {
        Object accumulator = collector.accumulator();
        JdkFunction kind = JdkFunction.of(accumulator);
        Supplier<Object> maps = collector.supplier();
        if (kind == JdkFunction.GROUPING && JdkFunction.of(collector.combiner()) == JdkFunction.MAP_MERGER) {
            BiConsumer<Object, Object> adder = kind.capture(accumulator, 2);
            Recipe recipe = new Recipe.OfCollector(
                    kind.capture(accumulator, 1), adder, JdkFunction.MAP_MERGER.capture(collector.combiner(), 0));
            return new Grouping(kind, maps, kind.capture(accumulator, 0), adder, recipe);
        } else if (kind == JdkFunction.TO_MAP) {
            Recipe recipe = new Recipe.Merging(kind.capture(accumulator, 1), kind.capture(accumulator, 2));
            return new Grouping(kind, maps, kind.capture(accumulator, 0), null, recipe);
        } else if (kind == JdkFunction.PARTITIONING) {
            BiConsumer<Object, Object> adder = kind.capture(accumulator, 1);
            Function<Object, Object> classifier = new Group.Partitioning(kind.capture(accumulator, 0));
            return isSum(adder) || JdkFunction.onlyAdds(adder)
                    ? new Grouping(kind, maps, classifier, adder, null)
                    : null;
        }
        return null;
    }

    Map<Object, Object> fill(Elements elements) {
        Map<Object, Object> map = (Map<Object, Object>) maps.get();
        if (adder != null && isSum(adder)) {
            fillSums(map, elements);
            elements.input().whole();
            return map;
        }
        Elements rows = elements.asItems();
        Batch done = rows.untilFailure(0, rows.input().count(), (first, count) -> {
            Groups groups = group(rows, count, map, null, null);
            if (adder != null && JdkFunction.onlyAdds(adder)) {
                fillLists(map, groups, rows.input().items());
            } else {
                fillByRecipe(map, groups, rows);
            }
            return Batch.of(0, null);
        });
        done.whole();
        rows.input().whole();
        return map;
    }

    private static boolean isSum(Object adder) {
        return switch (JdkFunction.of(adder)) {
            case SUMMING_INT, SUMMING_LONG, AVERAGING_INT, AVERAGING_LONG -> true;
            default -> false;
        };
    }

    /** Otherwise, as for an {@code IdentityHashMap}, the map alone decides which objects are one key. */
    private static boolean joinsEqualKeys(Map<?, ?> map) {
        return map instanceof HashMap
                || map instanceof ConcurrentHashMap
                || map instanceof SortedMap
                || map instanceof EnumMap;
    }

    private Groups group(
            Elements rows, int count, Map<?, ?> map, ToIntFunction<Object> intTerm, ToLongFunction<Object> longTerm) {
        Launcher on = rows.on();
        Column groups = on.ints(count);
        Column terms = intTerm == null && longTerm == null ? null : on.column(long.class, count);
        return Groups.of(rows, count, () -> {
            Group kernel = new Group(rows.stages(), classifier, intTerm, longTerm);
            kernel.refusesNull = kind == JdkFunction.GROUPING;
            kernel.joinsEqualObjects = kind == JdkFunction.PARTITIONING || joinsEqualKeys(map);
            kernel.groups = groups;
            kernel.terms = terms;
            return kernel;
        });
    }

    /** The JDK's container is an array of the sum and, for an average, the count. */
    private void fillSums(Map<Object, Object> map, Elements elements) {
        JdkFunction sum = JdkFunction.of(adder);
        boolean isOfInts = sum == JdkFunction.SUMMING_INT || sum == JdkFunction.AVERAGING_INT;
        boolean isAverage = sum == JdkFunction.AVERAGING_INT || sum == JdkFunction.AVERAGING_LONG;
        Groups groups = isOfInts
                ? group(elements, elements.input().count(), map, sum.capture(adder, 0), null)
                : group(elements, elements.input().count(), map, null, sum.capture(adder, 0));
        long[] sums = groups.tally(groups.kernel().terms);
        long[] counts = isAverage ? groups.tally(null) : null;
        enter(map, groups, key -> recipe.create(), (container, group) -> {
            if (container instanceof int[] total) {
                total[0] += (int) sums[group];
            } else {
                ((long[]) container)[0] += sums[group];
            }
            if (isAverage) {
                ((long[]) container)[1] += counts[group];
            }
        });
    }

    private void fillLists(Map<Object, Object> map, Groups groups, List<?> items) {
        Object[] containers = new Object[groups.count() + 1];
        enter(map, groups, key -> recipe.create(), (container, group) -> containers[group] = container);
        int[] numbers = groups.on().readInts(groups.kernel().groups, groups.length());
        for (int place = 0; place < numbers.length; place++) {
            if (numbers[place] != 0) {
                adder.accept(containers[numbers[place]], items.get(place));
            }
        }
    }

    /** The map may take several of the device's keys for one, so the groups are numbered again by its keys. */
    private void fillByRecipe(Map<Object, Object> map, Groups groups, Elements rows) {
        Launcher on = groups.on();
        int[] renumbered = new int[groups.count() + 1];
        enter(
                map,
                groups,
                key -> new Placeholder(map.size() + 1),
                (placeholder, group) -> renumbered[group] = ((Placeholder) placeholder).group);
        int count = map.size();
        int length = groups.length();
        if (count == 0) {
            return;
        }
        Column numbers = on.gather(on.upload(renumbered), groups.kernel().groups, length);
        RadixSort sorted = new RadixSort(numbers, on.gather(null, null, length))
                .sort(on, length, -1 >>> Integer.numberOfLeadingZeros(count));
        Column starts = on.ints(count + 2);
        on.forEach(length, new AccumulateGroups.Starts(sorted.keys(), length, starts));
        int[] start = on.readInts(starts, count + 2);
        int longest = IntStream.rangeClosed(1, count)
                .map(group -> start[group + 1] - start[group])
                .max()
                .orElseThrow();
        int rounds = 1 + Integer.SIZE - Integer.numberOfLeadingZeros(longest - 1 >> AccumulateGroups.STRETCH_BITS);

        Object[] containers = new Object[AccumulateGroups.slotOf(count + 1, length)];
        AccumulateGroups kernel = new AccumulateGroups(recipe, sorted.values(), starts, count, length, containers);
        try {
            on.run(new InRounds(kernel, rounds, length, rows.items(length)));
        } catch (DeviceException stopped) {
            throw stopped;
        } catch (RuntimeException | AssertionError thrown) {
            // Its failures rank by group, and a stream's by item.
            on.run(new InRounds(AccumulateGroups.trial(recipe, groups.kernel().groups), 1, length, rows.items(length)));
            throw thrown;
        } finally {
            on.forgetFailure();
        }
        UnaryOperator<Object> value = placeholder -> {
            int group = ((Placeholder) placeholder).group;
            return containers[AccumulateGroups.slotOf(group, start[group])];
        };
        if (kind == JdkFunction.TO_MAP) {
            map.values().removeIf(placeholder -> value.apply(placeholder) == null);
        }
        map.replaceAll((key, placeholder) -> value.apply(placeholder));
    }

    /** Gives each group the map's value for its key. */
    private void enter(
            Map<Object, Object> map, Groups groups, Function<Object, Object> maker, ObjIntConsumer<Object> user) {
        long[] order = groups.inOrder();
        Object[] keys = groups.keys(order);
        for (int i = 0; i < order.length; i++) {
            user.accept(valueFor(map, keys[i], maker), (int) order[i]);
        }
        // A HashMap that is more than three quarters full grows at the next call, which changes the order of its keys.
        boolean isOverfull = map instanceof HashMap && map.size() % 3 == 1 && Integer.bitCount(map.size() / 3) == 1;
        if (isOverfull && order.length > 0 && groups.hasAnyAfter((int) (order[order.length - 1] >>> Integer.SIZE))) {
            valueFor(map, keys[0], maker);
        }
    }

    private Object valueFor(Map<Object, Object> map, Object key, Function<Object, Object> maker) {
        return switch (kind) {
            case GROUPING -> map.computeIfAbsent(key, maker);
            case TO_MAP -> map.merge(key, maker.apply(key), (earlier, later) -> earlier);
            default -> map.get(key.equals(1));
        };
    }
}
