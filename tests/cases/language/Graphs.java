import dev.sassafras.*;
import java.util.*;

/** Object graphs on their way to the device and back: identity, sharing, cycles, layout, and objects made there. */
public class Graphs {
    static class Node implements Cloneable {
        int value;
        Node next;
        Object payload;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }

        Node copy() {
            try {
                return (Node) clone();
            } catch (CloneNotSupportedException e) {
                return null;
            }
        }
    }

    static class Marked extends Node {
        long mark = 1L << 40;

        Marked(int value) {
            super(value, null);
        }
    }

    static class Base {
        private int id = 1;
        byte tag = -2;
        final int[] data = {5};

        void bump() {
            id += 100;
        }
    }

    static class Middle extends Base {
        int id = 10;
        char tag = 0xfffe;
        transient short small = -300;
    }

    static class Leaf extends Middle {
        long id = -1;
        final int[] data = {7};
        double zero = 0.0;
        boolean seen;
    }

    record View(int[] cells) {}

    record Pair(Object left, Object right) {}

    enum Suit {
        CLUBS,
        HEARTS {
            @Override
            int weight() {
                return 9;
            }
        };
        int hits;

        int weight() {
            return 1;
        }
    }

    static void show(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }

    static void sharing(Device gpu) {
        int[] cells = new int[500];
        View first = new View(cells), second = new View(cells);
        gpu.forEach(500, i -> {
            first.cells[i] = i;
            second.cells[i] += 3;
            first.cells[i] *= 2;
        });
        show("aliased array", cells[0], cells[499], first.cells == cells);
        Node a = new Node(1, null), b = new Node(1, a), twin = new Node(1, a);
        a.next = b;
        a.payload = a;
        boolean[] seen = new boolean[4];
        gpu.forEach(1, i -> {
            seen[0] = a.next.next == a;
            seen[1] = a.payload == twin.next;
            seen[2] = b == twin;
            seen[3] = b.equals(twin);
            twin.next.next.value = 42;
            b.payload = twin;
        });
        show("identity on device", seen);
        show("cycle on host", a.next == b, b.next == a, a.payload == a, b.payload == twin, b.value);
        Node tail = new Node(3, null), middle = new Node(2, tail), head = new Node(1, middle);
        gpu.forEach(1, i -> {
            head.next.value = -2;
            head.next.next.payload = new Node(77, head);
            head.next = null;
        });
        show("changed then unlinked", head.next == null, middle.value, middle.next == tail);
        show("new object behind unlinked", ((Node) tail.payload).value, ((Node) tail.payload).next == head);
    }

    static void longLists(Device gpu) {
        Node last = new Node(0, null), first = last;
        for (int k = 1; k < 200_000; k++) first = new Node(k, first);
        Node[] ends = {first, null};
        gpu.forEach(2, i -> {
            Node done = null;
            if (i == 1) for (int k = 0; k < 200_000; k++) done = new Node(k * 7, done);
            else
                for (Node n = ends[0], after; n != null; done = n, n = after) {
                    after = n.next;
                    n.next = done;
                }
            ends[i] = done;
        });
        show("long list reversed", ends[0] == last, first.next == null, digest(ends[0]));
        show("long list made on device", ends[1].value, digest(ends[1]));
    }

    static long digest(Node n) {
        long h = 0;
        for (; n != null; n = n.next) h = h * 31 + n.value + 1;
        return h;
    }

    static void fields(Device gpu) {
        Leaf leaf = new Leaf();
        gpu.forEach(List.of(leaf), l -> {
            l.bump();
            ((Middle) l).id += ((Base) l).tag;
            l.id = l.id * l.tag + l.small;
            ((Base) l).tag = (byte) 0x80;
            ((Base) l).data[0] += l.data[0]++;
            l.small--;
            l.zero = -l.zero;
            l.seen = true;
        });
        show("shadowed fields", ((Base) leaf).id, ((Middle) leaf).id, leaf.id, ((Base) leaf).tag, (int) leaf.tag);
        show("inherited fields", ((Base) leaf).data, leaf.data, leaf.small, leaf.seen);
        show("only the sign of zero changed", leaf.zero);
        byte[] bytes = new byte[1001];
        Arrays.fill(bytes, (byte) 9);
        gpu.forEach(1001, i -> {
            if (i % 3 != 0) bytes[i] = (byte) i;
        });
        show("neighbouring bytes", Arrays.copyOfRange(bytes, 126, 132), Arrays.hashCode(bytes));
    }

    static void constants(Device gpu) {
        String copy = new String("spade");
        Integer large = 100_000;
        Object[] in = {"spade", copy, Suit.HEARTS, large}, out = new Object[7];
        gpu.forEach(1, i -> {
            out[0] = new boolean[] {in[0] == "spade", in[1] == "spade", in[2] == Suit.values()[1]};
            out[1] = "only in the kernel";
            out[2] = in[1];
            out[3] = Suit.values()[i + 1];
            out[4] = i - 128;
            out[5] = in[3];
            out[6] = i == 0;
            Suit.CLUBS.hits = ((Suit) in[2]).weight();
        });
        show("constants on device", out[0]);
        show("literal identity", out[1] == "only in the kernel", out[2] == copy, out[2] == "spade");
        show("enum identity", out[3] == Suit.HEARTS, Suit.CLUBS.hits);
        show("box identity", out[4] == Integer.valueOf(-128), out[5] == large, out[6] == Boolean.TRUE);
        Object[] things = {new Object(), new int[0], Suit.CLUBS, new Node(0, null), copy, null};
        int early = things[0].hashCode();
        int[] hashes = new int[things.length];
        gpu.forEach(hashes.length, i -> hashes[i] = System.identityHashCode(things[i]));
        int kept = 0;
        for (int k = 0; k < things.length; k++) if (hashes[k] == System.identityHashCode(things[k])) kept++;
        show("identity hashes kept", kept, hashes[0] == early);
    }

    static void madeOnDevice(Device gpu) {
        Marked original = new Marked(5);
        original.payload = new int[] {1, 2};
        List<Pair> pairs = gpu.map(List.of(10, 20, 30), v -> {
            Node n = original.copy();
            n.value += v;
            n.next = n;
            return new Pair(n, n);
        });
        Node third = (Node) pairs.get(2).left;
        show("new objects shared", third == pairs.get(2).right, third.next == third, third == pairs.get(1).left);
        show("clone", third.value, ((Marked) third).mark, third.payload == original.payload, original.value);
        Node[][] rows = {{original, null}, new Marked[0]};
        Object[] out = new Object[6];
        gpu.forEach(1, i -> {
            long[][][] cube = new long[i + 2][2][i + 3];
            cube[1][0][2] = Long.MIN_VALUE;
            Object[] self = {null, rows};
            self[0] = self;
            Object[] made = {cube, new char[2][i + 1][], new int[i][4], rows.clone(), rows[1].clone(), self};
            System.arraycopy(made, 0, out, 0, made.length);
        });
        show("three dimensions", out[0]);
        show("open and empty dimensions", out[1], out[2]);
        show(
                "array classes",
                Arrays.stream(out).map(o -> o.getClass().getSimpleName()).toArray());
        show("array clone is shallow", out[3] != rows, ((Node[][]) out[3])[0] == rows[0], out[4] != rows[1]);
        show("array holding itself", ((Object[]) out[5])[0] == out[5], ((Object[]) out[5])[1] == rows);
        third.value++;
        show(
                "second trip",
                gpu.map(pairs, p -> ((Node) p.left).next.value),
                gpu.map(pairs, p -> p.left).get(2) == third);
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            sharing(gpu);
            longLists(gpu);
            fields(gpu);
            constants(gpu);
            madeOnDevice(gpu);
        }
    }
}
