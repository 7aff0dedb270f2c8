package dev.sassafras.benchmarks.rates.calls;

import dev.sassafras.Device;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.function.BiConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Kernels that capture a linked structure of n entries, in which each of n indices looks one up. */
public final class Captures {
    /** An index goes fewer links than this along a list, though the whole list must travel. */
    private static final int MOST_LINKS = 8;

    private record Link(double value, Link next) {
        double after(int links) {
            Link link = this;
            for (int k = 0; k < links; k++) {
                link = link.next;
            }
            return link.value;
        }
    }

    private record Node(int key, double value, Node less, Node more) {
        static Node of(int first, int end) {
            int key = (first + end) >>> 1;
            return first == end ? null : new Node(key, key % 89, of(first, key), of(key + 1, end));
        }

        double find(int wanted) {
            Node node = this;
            while (node.key != wanted) {
                node = wanted < node.key ? node.less : node.more;
            }
            return node.value;
        }
    }

    private Captures() {}

    public static Timing linkedList(Device device, int n) {
        LinkedList<Double> list = new LinkedList<>(Trades.listOf(n, i -> i / 2.0));
        return besideStream(
                device,
                n,
                (on, found) -> on.forEach(n, i -> found[i] = list.get(i % MOST_LINKS)),
                i -> list.get(i % MOST_LINKS));
    }

    public static Timing hashMap(Device device, int n) {
        HashMap<Integer, Double> map = new HashMap<>();
        for (int i = 0; i < n; i++) {
            map.put(i, i / 2.0);
        }
        return besideStream(device, n, (on, found) -> on.forEach(n, i -> found[i] = map.get(i)), map::get);
    }

    public static Timing tree(Device device, int n) {
        Node root = Node.of(0, n);
        return besideStream(device, n, (on, found) -> on.forEach(n, i -> found[i] = root.find(i)), root::find);
    }

    public static Timing chain(Device device, int n) {
        Link head = chainOf(n);
        return besideStream(
                device,
                n,
                (on, found) -> on.forEach(n, i -> found[i] = head.after(i % MOST_LINKS)),
                i -> head.after(i % MOST_LINKS));
    }

    private static Link chainOf(int n) {
        Link head = null;
        for (int i = 0; i < n; i++) {
            head = new Link(i, head);
        }
        return head;
    }

    private static Timing besideStream(
            Device device, int n, BiConsumer<Device, double[]> launch, IntToDoubleFunction lookUp) {
        double[] found = new double[n];
        double[] expected = new double[n];
        return Timing.ofEqual(
                device,
                on -> {
                    launch.accept(on, found);
                    return found;
                },
                () -> {
                    IntStream.range(0, n).parallel().forEach(i -> expected[i] = lookUp.applyAsDouble(i));
                    return expected;
                });
    }
}
