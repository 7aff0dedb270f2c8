package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Resident;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;

/** Recursion that is deeper than a device's stack. */
class RecursionTest {
    /** What a JVM's thread still holds when it interprets. */
    private static final int DEEP = 4000;
    /** What it holds of compiled frames. */
    private static final int DEEPEST = 60_000;

    private record Node(int value, Node left, Node right) {}

    private static Node spine(int length) {
        Node spine = null;
        for (int i = 0; i < length; i++) {
            spine = i % 2 == 0 ? new Node(i, spine, new Node(-i, null, null)) : new Node(i, null, spine);
        }
        return spine;
    }

    private static double weigh(Node node, long depth, float scale) {
        if (node == null) {
            return scale;
        }
        double left = weigh(node.left, depth + 1, scale * 0.99f) / 3;
        return left + weigh(node.right, depth + 1, scale + 1) / 2 + node.value * depth % 7;
    }

    @OnEveryDevice
    void aDeepTreeKeepsValuesOfEveryTypeAcrossItsCalls(Device device) {
        Node root = spine(DEEP);
        assertSameAsJava(device, on -> on.map(70, i -> weigh(root, i, i)));
    }

    private static int visit(int[][] edges, int[] order, int node, int next) {
        order[node] = next++;
        for (int neighbour : edges[node]) {
            if (order[neighbour] == 0) {
                next = visit(edges, order, neighbour, next);
            }
        }
        return next;
    }

    @OnEveryDevice
    void aDepthFirstSearchCallsFromWithinALoop(Device device) {
        assertSameAsJava(device, on -> {
            int[][] edges = new int[DEEP][];
            for (int node = 0; node < DEEP; node++) {
                edges[node] = new int[] {node * 7 % DEEP, (node + 1) % DEEP, node / 2};
            }
            int[][] orders = new int[8][DEEP];
            on.forEach(orders.length, i -> visit(edges, orders[i], i, 1));
            return orders;
        });
    }

    private static Node mirror(Node node) {
        return node == null ? null : rebuilt(node, new int[] {node.value});
    }

    private static Node rebuilt(Node node, int[] held) {
        Node left = mirror(node.right);
        try {
            if (node.value == 3) {
                throw new IllegalStateException();
            }
            return new Node(held[0], left, mirror(node.left));
        } catch (IllegalStateException e) {
            if (node.value < 1000) {
                throw e;
            }
            return new Node(held[0], left, null);
        }
    }

    private static long digest(Node node) {
        return node == null ? 1 : digest(node.left) * 31 + digest(node.right) * 17 + node.value;
    }

    @OnCompiledDevices
    void methodsThatCallEachOtherKeepNewObjectsAliveAndUnwind(Device device) {
        Node root = spine(DEEP / 2);
        try (Device stressed = Heaps.stressed(device.name())) {
            for (Device each : List.of(device, stressed)) {
                assertSameAsJava(each, on -> on.map(3, i -> digest(mirror(root)) + i));
            }
        }
    }

    private record Branch(int value, ArrayList<Branch> children) {}

    private static long total(Branch branch) {
        long[] total = {branch.value};
        branch.children.forEach(child -> total[0] += total(child));
        return total[0];
    }

    @OnEveryDevice
    void recursionPassesThroughTheJdk(Device device) {
        Branch[] root = {new Branch(1, new ArrayList<>())};
        for (int value = 0; value < DEEP / 4; value++) {
            root[0] = new Branch(value, new ArrayList<>(List.of(root[0], new Branch(-7, new ArrayList<>()))));
        }
        assertSameAsJava(device, on -> on.map(4, i -> total(root[0]) + i));
    }

    private static long triangle(int n) {
        return n == 0 ? 0 : (triangle(n - 1) ^ n) % 1_000_003 + n;
    }

    private static long triangleByLoop(int n) {
        long total = 0;
        for (int k = 1; k <= n; k++) {
            total = (total ^ k) % 1_000_003 + k;
        }
        return total;
    }

    @OnCompiledDevices
    void fewerThreadsRunWhenTheirFramesDoNotAllFit(Device device) {
        long[] totals = new long[200];
        try (Device capped = Heaps.capped(device.name(), "64m")) {
            capped.forEach(totals.length, i -> totals[i] = triangle(DEEPEST - i));
        }
        for (int i = 0; i < totals.length; i++) {
            assertEquals(triangleByLoop(DEEPEST - i), totals[i]);
        }
    }

    @OnCompiledDevices
    void theAttemptsWithTooLittleStackLeaveNoTraceInKeptData(Device device) {
        long[] totals = new long[64];
        try (Resident data = device.keep(totals)) {
            device.launch(Grid.blocks(2).threads(32), () -> {
                totals[Gpu.threadId()]++;
                Gpu.barrier();
                totals[Gpu.threadId()] += triangle(DEEPEST);
            });
            data.download();
        }
        assertEquals(triangleByLoop(DEEPEST) + 1, totals[0]);
        assertEquals(triangleByLoop(DEEPEST) + 1, totals[63]);
    }

    @OnEveryDevice
    void recursionWithNoEndStillOverflows(Device device) {
        long[] totals = new long[5000];
        assertThrows(StackOverflowError.class, () -> device.forEach(totals.length, i -> totals[i] = triangle(-1)));
        assertSameAsJava(
                device,
                on -> on.map(3, i -> {
                    try {
                        return triangle(i - 1);
                    } catch (StackOverflowError e) {
                        return -1L;
                    }
                }));
    }
}
