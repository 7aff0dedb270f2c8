package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.Device;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The JVM's indices read and write what passes between a pipeline's kernels, though that is on the device. */
class HandBackPipelinesTest extends HandingBack {
    private static int partlyOnHost(int i) {
        return i % 1000 == 3 ? -i * fromHost() : i * 31 % 5003;
    }

    @OnCompiledDevices
    void stagesMayNeedTheJvm(Device device) {
        for (int launch = 0; launch < 2; launch++) {
            assertArrayEquals(
                    IntStream.range(0, N)
                            .map(HandBackPipelinesTest::partlyOnHost)
                            .skip(2)
                            .filter(i -> partlyOnHost(i) % 3 != 0)
                            .toArray(),
                    device.range(0, N)
                            .map(HandBackPipelinesTest::partlyOnHost)
                            .skip(2)
                            .filter(i -> partlyOnHost(i) % 3 != 0)
                            .toArray());
        }
        assertFalse(warnings.isEmpty());
    }

    @OnCompiledDevices
    void comparatorsAndKeysMayNeedTheJvm(Device device) {
        List<Integer> numbers = IntStream.range(0, 5000).boxed().toList();
        Comparator<Integer> order = (one, other) -> partlyOnHost(one) - partlyOnHost(other);
        assertEquals(
                numbers.stream().sorted(order).toList(),
                device.stream(numbers).sorted(order).toList());
        var counts = Collectors.groupingBy((Integer i) -> partlyOnHost(i) % 10, Collectors.counting());
        assertEquals(numbers.stream().collect(counts), device.stream(numbers).collect(counts));
    }
}
