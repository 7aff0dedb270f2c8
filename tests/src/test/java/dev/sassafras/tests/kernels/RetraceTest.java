package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnCompiledDevices;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;

/** Launches on a large graph that an earlier launch has walked see every change to it. */
@SuppressWarnings("try") // Some need their Kept only to be closed.
class RetraceTest {
    /** Checked by one thread, by several, and with the array in slices. */
    private static final int[] SIZES = {100, 5000, 20_000};

    private static class Node {
        int value;
        Node next;
        int[] cells;

        int weight() {
            return value;
        }
    }

    private static final class Heavy extends Node {
        @Override
        int weight() {
            return 1000 * value;
        }
    }

    private static final class World {
        Node chosen;
        int[] from = {1, 2};
        int[] to = {3, 4};
        Node[] nodes;

        World(int size) {
            nodes = new Node[size];
            for (int i = size - 1; i >= 0; i--) {
                nodes[i] = new Node();
                nodes[i].value = i;
                nodes[i].next = i + 1 < size ? nodes[i + 1] : null;
                nodes[i].cells = i % 10 == 0 ? new int[] {i} : null;
            }
            chosen = new Node();
        }

        /** Tells apart the objects' identities, classes, values and lengths. */
        int[] survey(Launcher on) {
            int[] seen = new int[nodes.length];
            on.forEach(seen.length, i -> {
                Node node = nodes[i];
                Node next = node == null ? null : node.next;
                seen[i] = (node == chosen ? 7 : chosen.weight())
                        + (next == null ? -1 : next.weight() + (next == nodes[0] ? 3 : 0))
                        + (next == null || next.cells == null ? 0 : next.cells[0] + (next.cells == from ? 11 : 0))
                        + from[from.length - 1]
                        + (from == to ? 13 : to.length);
            });
            return seen;
        }

        void change(Random random) {
            int place = random.nextBoolean() ? random.nextInt(4) : random.nextInt(nodes.length);
            Node node = nodes[place] != null ? nodes[place] : chosen;
            Node other = random.nextBoolean() ? nodes[random.nextInt(nodes.length)] : fresh(random);
            int[] before = from;
            switch (random.nextInt(12)) {
                case 0 -> node.value++;
                case 1 -> node.next = other;
                case 2 -> node.next = null;
                case 3 -> nodes[place] = other;
                case 4 -> nodes = nodes.clone();
                case 5 -> chosen = other != null ? other : chosen;
                case 6 -> from = random.ints(1 + random.nextInt(2), 0, 99).toArray();
                case 7 -> from = nodes[10] != null && nodes[10].cells != null ? nodes[10].cells : to;
                case 8 -> to = from;
                case 9 -> node.cells = from;
                default -> {
                    from = to;
                    to = before;
                }
            }
        }

        private static Node fresh(Random random) {
            Node node = random.nextInt(3) == 0 ? new Heavy() : new Node();
            node.value = random.nextInt(99);
            return node;
        }
    }

    @OnCompiledDevices
    void randomChangesBetweenLaunchesAreSeen(Device device) {
        for (int size : SIZES) {
            assertSameAsJava(device, on -> {
                Random random = new Random(size);
                World world = new World(size);
                List<int[]> seen = new ArrayList<>();
                for (int step = 0; step < (size == SIZES[0] ? 1500 : 80); step++) {
                    world = step % 30 == 0 ? new World(size) : world;
                    world.change(random);
                    seen.add(world.survey(on));
                }
                return seen;
            });
        }
    }

    @OnCompiledDevices
    void anObjectThatIsKeptMeanwhileIsTheDevicesCopy(Device device) {
        assertSameAsJava(device, on -> {
            World world = new World(SIZES[1]);
            int[] cells = world.nodes[4000].cells;
            List<int[]> seen = new ArrayList<>(List.of(world.survey(on)));
            try (Kept data = on.keep(cells)) {
                on.forEach(1, i -> cells[0] = -9);
                seen.add(world.survey(on));
                seen.add(world.survey(on));
            }
            cells[0] = 5;
            seen.add(world.survey(on));
            return seen;
        });
    }

    @OnCompiledDevices
    void aKernelsOwnChangesToReferencesAreSeenByTheNext(Device device) {
        assertSameAsJava(device, on -> {
            Node[] nodes = new World(SIZES[1]).nodes;
            for (int round = 0; round < 6; round++) {
                boolean relinks = round % 2 == 1;
                on.forEach(1, i -> {
                    nodes[3000].value += nodes[3000].next.value;
                    nodes[3000].next = relinks ? nodes[3000].next.next : nodes[3000].next;
                });
            }
            return nodes[3000].value;
        });
    }

    @OnCompiledDevices
    void anUnchangedMapIsNotWalkedAgainNorKeptAlive(Device device) {
        WeakReference<Object> value = lookUpOften(device);
        System.gc();
        assertNull(value.get());
    }

    private static WeakReference<Object> lookUpOften(Device device) {
        HashMap<Integer, Node> map = new HashMap<>();
        for (Node node : new World(SIZES[1]).nodes) {
            map.put(node.value, node);
        }
        int retraced = 0;
        for (int round = 0; round < 10; round++) {
            int[] found = new int[2];
            map.get(4001).value = round;
            Mechanism.RETRACED.takeFired();
            device.forEach(found.length, i -> found[i] = map.get(4000 + i).value);
            retraced += Mechanism.RETRACED.takeFired() ? 1 : 0;
            assertEquals(List.of(4000, round), List.of(found[0], found[1]));
        }
        // A collection between two launches may take the graph.
        assertTrue(retraced > 5, retraced + " of 10");
        return new WeakReference<>(map.get(4001));
    }
}
