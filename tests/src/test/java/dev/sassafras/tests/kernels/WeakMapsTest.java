package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.stream.IntStream;

/** The JVM manages a weak reference's own fields, but not those that a map's entry adds. */
class WeakMapsTest {
    @OnEveryDevice
    void theHostsAndNewOnesAreReadAndChanged(Device device) {
        List<String> keys = IntStream.range(0, 40).mapToObj(k -> "k" + k).toList();
        assertSameAsJava(device, on -> {
            List<Map<String, Integer>> given = List.of(new WeakHashMap<>(Map.of(keys.get(0), 7)), new WeakHashMap<>());
            List<Map<String, Integer>> made = on.map(given, map -> {
                keys.forEach(key -> map.merge(key, key.length(), Integer::sum));
                Map<String, Integer> copy = new WeakHashMap<>(map);
                copy.remove(keys.get(3));
                return copy;
            });
            System.gc();
            return List.of(
                    given.stream().map(TreeMap::new).toList(),
                    made.stream().map(TreeMap::new).toList(),
                    keys);
        });
    }
}
