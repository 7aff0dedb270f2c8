package dev.sassafras.examples.grid;

import static dev.sassafras.examples.EveryDevice.onEveryDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class GridExamplesTest {
    private final Random random = new Random(1);

    @TestFactory
    Stream<DynamicTest> theTiledProductHasThePlainLoopsBits() {
        int n = 45;
        float[] a = new float[n * n];
        float[] b = new float[n * n];
        float[] expected = new float[n * n];
        for (int i = 0; i < n * n; i++) {
            a[i] = random.nextFloat();
            b[i] = random.nextFloat();
        }
        for (int i = 0; i < n * n; i++) {
            for (int k = 0; k < n; k++) {
                expected[i] += a[i / n * n + k] * b[k * n + i % n];
            }
        }
        return onEveryDevice(device -> {
            float[] c = new float[n * n];
            new TiledProduct(n, a, b, c).runOn(device);
            assertArrayEquals(expected, c, device.name());
        });
    }

    @TestFactory
    Stream<DynamicTest> theHistogramCountsEveryByte() {
        byte[] data = new byte[50_001];
        random.nextBytes(data);
        int[] expected = new int[256];
        for (byte value : data) {
            expected[value & 0xff]++;
        }
        return onEveryDevice(device -> assertArrayEquals(expected, Histogram.of(device, data), device.name()));
    }

    @TestFactory
    Stream<DynamicTest> theSearchFindsTheDistancesThatAQueueDoes() {
        int[][] graph = new int[2500][];
        Arrays.setAll(graph, node -> random.ints(node % 5, 0, graph.length).toArray());
        int[] expected = new int[graph.length];
        Arrays.fill(expected, BreadthFirstSearch.UNREACHED);
        expected[4] = 0;
        for (Queue<Integer> queue = new ArrayDeque<>(List.of(4)); !queue.isEmpty(); queue.remove()) {
            for (int next : graph[queue.element()]) {
                if (expected[next] == BreadthFirstSearch.UNREACHED) {
                    expected[next] = expected[queue.element()] + 1;
                    queue.add(next);
                }
            }
        }
        return onEveryDevice(
                device -> assertArrayEquals(expected, BreadthFirstSearch.distances(device, graph, 4), device.name()));
    }

    @TestFactory
    Stream<DynamicTest> theHugeProductIsBigIntegers() {
        // The square of all ones has the largest coefficients and the longest carries.
        BigInteger ones = BigInteger.ONE.shiftLeft(1 << 15).subtract(BigInteger.ONE);
        BigInteger[][] pairs = {
            {ones, ones},
            {new BigInteger(50_000, random), new BigInteger(777, random).negate()},
            {BigInteger.ZERO, BigInteger.TEN}
        };
        return onEveryDevice(device -> {
            for (BigInteger[] pair : pairs) {
                assertEquals(pair[0].multiply(pair[1]), HugeProduct.multiply(device, pair[0], pair[1]), device.name());
            }
        });
    }
}
