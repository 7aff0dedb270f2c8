package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reductions and scans of which some part needs the JVM. */
class HandBackReductionsTest extends HandingBack {
    private record Flat(int fee) {}

    @OnEveryDevice
    void reductionsAndScansGiveTheSameBits(Device device) {
        float sum = device.reduceFloat(N, 0, i -> i == 5 ? fromHost() : 1f / (i + 1), Float::sum);
        assertEquals(device.reduceFloat(N, 0, i -> i == 5 ? 7 : 1f / (i + 1), Float::sum), sum);

        int[] values = {1, 2, 3, 4};
        device.scan(values, (left, right) -> left + right + (right == 4 ? fromHost() - 7 : 0));
        assertArrayEquals(new int[] {1, 3, 6, 10}, values);
    }

    @OnCompiledDevices
    void aReductionHandsBackOnlyTheStretchesThatNeedTheJvm(Device device) {
        for (int size : new int[] {3, 1000, 3_000_001}) {
            int[] visits = new int[size];
            List<LaunchStats> launches = new ArrayList<>();
            Device heard = device.withListener(launches::add);

            double sum = heard.reduceDouble(
                    size, 0, i -> (i % 100_000 == 2 ? fromHost() : 7.0) / (i + ++visits[i]), Double::sum);
            Flat greatest = heard.reduce(
                    size,
                    new Flat(0),
                    i -> new Flat(i == 1 ? fromHost() * size : i),
                    (left, right) -> left.fee > right.fee ? left : right);
            ArrayList<Integer> rare = heard.collect(
                    size,
                    ArrayList<Integer>::new,
                    (list, i) -> {
                        if (i % 999 == 1) {
                            list.add(i == 1 ? fromHost() : i);
                        }
                    },
                    ArrayList::addAll);

            assertEquals(device.reduceDouble(size, 0, i -> 7.0 / (i + 1), Double::sum), sum);
            assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
            assertEquals(new Flat(7 * size), greatest);
            assertEquals(
                    IntStream.range(0, size)
                            .filter(i -> i % 999 == 1)
                            .mapToObj(i -> i == 1 ? 7 : i)
                            .toList(),
                    rare);
            assertEquals(
                    size > N ? List.of(30 * 64L, 64L, 64L) : List.of(1L, 1L, 1L),
                    launches.stream().map(HandingBack::count).toList());
        }
    }

    @OnCompiledDevices
    void aCombinerThatNeedsTheJvmHandsBackAll(Device device) {
        List<LaunchStats> launches = new ArrayList<>();
        int[] visits = new int[N];

        int sum = device.withListener(launches::add)
                .reduceInt(N, 0, i -> ++visits[i], (left, right) -> left + right + (left > N / 2 ? fromHost() : 0));

        assertEquals(N + 7, sum);
        assertEquals(N, Arrays.stream(visits).sum());
        assertEquals(N, count(launches.get(0)));
    }

    @OnEveryDevice
    void theLowestFailingTermWinsOnEitherSide(Device device) {
        for (int onJvm : new int[] {40, 90_000}) {
            RuntimeException thrown = assertThrows(
                    IllegalStateException.class,
                    () -> device.reduceInt(
                            N,
                            0,
                            i -> {
                                if (i == 700 || i == onJvm && fromHost() > 0) {
                                    throw new IllegalStateException("term " + i);
                                }
                                return i;
                            },
                            Integer::sum));

            assertEquals("term " + Math.min(onJvm, 700), thrown.getMessage());
        }
    }
}
