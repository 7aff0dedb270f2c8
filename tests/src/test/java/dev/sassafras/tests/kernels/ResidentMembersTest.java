package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Just what the roots lead to is kept, however kernels and uploads link the objects of several Residents. */
class ResidentMembersTest {
    private static final int SEEDS = 25;
    private static final int STEPS = 40;

    private static final class Node {
        final BigDecimal shared = BigDecimal.TEN;
        Node left;
        Node right;
        Label label;
        int visits;
    }

    private record Label(String text, Label next) {}

    /** The host's references are brought up to date after each step, so they are the model. */
    private static final class Model {
        final Device device;
        final Random random;
        final List<Node> nodes = Stream.generate(Node::new).limit(12).toList();
        final List<Node> roots = new ArrayList<>(nodes.subList(0, 3));
        final List<Resident> residents = new ArrayList<>();
        final Label label = new Label("first", new Label("second", null));

        Model(Device device, int seed) {
            this.device = device;
            this.random = new Random(seed);
            roots.forEach(root -> residents.add(device.keep(root)));
        }

        Node anyOrNull() {
            return random.nextInt(5) == 0 ? null : nodes.get(random.nextInt(nodes.size()));
        }

        Label anyLabel() {
            return new Label[] {null, label, label.next, new Label("own", label)}[random.nextInt(4)];
        }

        void linkOnDevice() {
            Node from = nodes.get(random.nextInt(nodes.size()));
            Node left = anyOrNull();
            Node other = nodes.get(random.nextInt(nodes.size()));
            Node right = anyOrNull();
            Label label = anyLabel();
            device.forEach(1, i -> {
                from.left = left;
                other.right = right;
                other.label = label;
            });
            residents.forEach(Resident::download);
            assertTrue(from.left == left && other.right == right && other.label == label);
        }

        void linkOnHost() {
            int graph = random.nextInt(roots.size());
            Set<Node> own = reachable(List.of(roots.get(graph)));
            List<Node> candidates = nodes.stream().filter(own::contains).toList();
            Node from = candidates.get(random.nextInt(candidates.size()));
            Set<Node> foreign = reachable(roots);
            foreign.removeAll(own);
            Node before = from.left;
            from.left = anyOrNull();
            if (reachable(List.of(from)).stream().anyMatch(foreign::contains)) {
                assertThrows(DeviceException.class, () -> residents.get(graph).upload(from));
                from.left = before;
            } else {
                from.label = anyLabel();
                residents.get(graph).upload(from);
            }
        }

        void closeOne() {
            roots.remove(0);
            residents.remove(0).close();
        }

        /** A kernel's store to a kept object comes down only with a download. */
        void check(String when) {
            List<Integer> before = nodes.stream().map(node -> node.visits).toList();
            device.forEach(nodes, node -> node.visits += node.label == null ? 1 : node.label.text.length());
            Set<Node> kept = reachable(roots);
            for (int i = 0; i < nodes.size(); i++) {
                assertEquals(kept.contains(nodes.get(i)), nodes.get(i).visits == before.get(i), when);
            }
            residents.forEach(Resident::download);
            for (int i = 0; i < nodes.size(); i++) {
                Label seen = nodes.get(i).label;
                assertEquals(before.get(i) + (seen == null ? 1 : seen.text.length()), nodes.get(i).visits, when);
            }
        }

        static Set<Node> reachable(List<Node> starts) {
            Set<Node> found = new HashSet<>();
            starts.forEach(start -> visit(start, found));
            return found;
        }

        static void visit(Node node, Set<Node> found) {
            if (node != null && found.add(node)) {
                visit(node.left, found);
                visit(node.right, found);
            }
        }
    }

    @OnCompiledDevices
    void randomLinksKeepJustWhatIsReachable(Device device) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Model model = new Model(device, seed);
            for (int step = 1; step <= 3 * STEPS; step++) {
                if (step % STEPS == 0) {
                    model.closeOne();
                } else if (model.random.nextBoolean()) {
                    model.linkOnDevice();
                } else {
                    model.linkOnHost();
                }
                model.check("seed " + seed + ", step " + step);
            }
        }
    }
}
