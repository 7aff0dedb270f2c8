package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import dev.sassafras.benchmarks.Rate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** What it costs to keep, fetch and free many objects, and how the costs of many small transfers grow. */
final class ResidentCosts implements Rate {
    private static final int RUNS = 3;

    private static final class Particle {
        double x;
        double y;
        double vx = 1;
        double vy = 2;
    }

    private static final class Node {
        final BigDecimal rate = BigDecimal.TEN;
        int[] values = {0};
        Node left;
        Node right;
    }

    @Override
    public String measure(Device device, boolean small) {
        int few = small ? 50 : 500;
        return String.join(
                "\n    ",
                "the least of " + RUNS + ", in ms",
                growth("open Residents", few, n -> residents(device, n)),
                growth("uploads, a list", few, n -> uploads(device, n, nodes -> nodes)),
                growth("uploads, a map", few, n -> uploads(device, n, ResidentCosts::map)),
                growth("uploads, a tree", few, n -> uploads(device, n, ResidentCosts::tree)),
                growth("uploads, a chain", few / 2, n -> uploads(device, n, ResidentCosts::chain)),
                transfers(device, small ? 20_000 : 4_000_000));
    }

    private static String growth(String name, int n, IntToDoubleFunction millis) {
        double many = least(() -> millis.applyAsDouble(4 * n));
        double few = least(() -> millis.applyAsDouble(n));
        return String.format(
                Locale.ROOT, "%-17s %,d in %.1f, and %,d in %.1f: %.1f times", name, n, few, 4 * n, many, many / few);
    }

    private static String transfers(Device device, int n) {
        double[] least = {Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE};
        for (int run = 0; run < RUNS; run++) {
            List<Particle> particles =
                    IntStream.range(0, n).mapToObj(i -> new Particle()).toList();
            System.gc();
            Resident[] data = new Resident[1];
            Runnable[] steps = {
                () -> data[0] = device.keep(particles),
                () -> device.forEach(particles, p -> {
                    p.x += p.vx;
                    p.y += p.vy;
                }),
                () -> data[0].download(),
                () -> data[0].close()
            };
            for (int step = 0; step < steps.length; step++) {
                least[step] = Math.min(least[step], millis(steps[step]));
            }
            require(particles.stream().allMatch(p -> p.x == 1 && p.y == 2));
        }
        return String.format(
                Locale.ROOT,
                "%,d objects: keep %.0f, the first launch %.0f, download %.0f, close %.0f",
                n,
                least[0],
                least[1],
                least[2],
                least[3]);
    }

    /** All share an object that can change. Each is used by one launch while all are open. */
    private static double residents(Device device, int n) {
        List<Node> nodes = nodes(n);
        double millis = millis(() -> {
            List<Resident> open = nodes.stream().map(device::keep).toList();
            nodes.forEach(node -> device.forEach(1, i -> node.values[i]++));
            open.forEach(Resident::close);
        });
        require(nodes.stream().allMatch(node -> node.values[0] == 1));
        return millis;
    }

    /** Gives each node a new array, and uploads it. */
    private static double uploads(Device device, int n, Function<List<Node>, Object> link) {
        List<Node> nodes = nodes(n);
        try (Resident data = device.keep(link.apply(nodes))) {
            double millis = millis(() -> {
                for (Node node : nodes) {
                    node.values = new int[] {1};
                    data.upload(node);
                }
            });
            require(device.reduceInt(nodes, 0, node -> node.values[0], Integer::sum) == n);
            return millis;
        }
    }

    private static List<Node> nodes(int n) {
        return new ArrayList<>(IntStream.range(0, n).mapToObj(i -> new Node()).toList());
    }

    private static Object map(List<Node> nodes) {
        Map<Integer, Node> map = new HashMap<>();
        nodes.forEach(node -> map.put(map.size(), node));
        return map;
    }

    private static Object tree(List<Node> nodes) {
        for (int i = 0; 2 * i + 1 < nodes.size(); i++) {
            nodes.get(i).left = nodes.get(2 * i + 1);
            nodes.get(i).right = 2 * i + 2 < nodes.size() ? nodes.get(2 * i + 2) : null;
        }
        return nodes.get(0);
    }

    /** An upload looks at all that its object leads to, so four times the nodes are sixteen times the job. */
    private static Object chain(List<Node> nodes) {
        for (int i = 1; i < nodes.size(); i++) {
            nodes.get(i - 1).left = nodes.get(i);
        }
        return nodes.get(0);
    }

    private static double least(DoubleSupplier millis) {
        return DoubleStream.generate(millis).limit(RUNS).min().orElseThrow();
    }

    private static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static void require(boolean isRight) {
        if (!isRight) {
            throw new IllegalStateException("The objects came back wrong");
        }
    }
}
