package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Programs with resident data give what they give without it, whatever kernels do to the data's shape. */
@SuppressWarnings("try") // Most need their Kept only to be closed.
class ResidentTest {
    private static final class Node {
        long value;
        Node next;
        int[] cells;

        Node(long value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    private static final class Buffers {
        int[] from;
        int[] to;
        int count;
        float scale;
    }

    private interface Shape {
        int area();
    }

    private record Square(int side) implements Shape {
        @Override
        public int area() {
            return side * side;
        }
    }

    private record Strip(int length) implements Shape {
        @Override
        public int area() {
            return length;
        }
    }

    private enum Colour {
        RED,
        GREEN
    }

    private static Node latest;

    private static void smooth(Launcher on, int[] from, int[] to) {
        on.forEach(to.length, i -> to[i] = from[i] * 3 + from[(i + 1) % from.length]);
    }

    private static long sum(Launcher on, Node[] chains) {
        return on.reduceLong(
                chains.length,
                0,
                i -> {
                    long sum = 0;
                    int steps = 0;
                    for (Node node = chains[i]; node != null && steps++ < 50; node = node.next) {
                        sum = sum * 31 + node.value + (node.cells == null ? 0 : node.cells[node.cells.length - 1]);
                    }
                    return sum;
                },
                Long::sum);
    }

    @OnEveryDevice
    void arraysOfAnySizePassBetweenKernelsAndMixWithOrdinaryOnes(Device device) {
        for (int size : new int[] {1, 300, 70_001}) {
            assertSameAsJava(device, on -> {
                int[][] pair = {IntStream.range(0, size).toArray(), new int[size]};
                int[] ordinary = new int[size];
                int[] midway;
                try (Kept data = on.keep(pair)) {
                    smooth(on, pair[0], pair[1]);
                    smooth(on, pair[1], pair[0]);
                    smooth(on, pair[0], ordinary);
                    data.download(pair[0]);
                    midway = pair[0].clone();
                    pair[0][0] = -5;
                    data.upload(pair[0]);
                    on.forEach(size, i -> pair[1][i] ^= pair[0][i]);
                }
                smooth(on, pair[1], pair[0]);
                return List.of(pair, ordinary, midway);
            });
        }
    }

    @OnEveryDevice
    void parametersFollowWhatAnEarlierKernelWrote(Device device) {
        assertSameAsJava(device, on -> {
            Buffers buffers = new Buffers();
            buffers.from = IntStream.range(0, 40).toArray();
            buffers.to = new int[50];
            try (Kept data = on.keep(buffers)) {
                for (int step = 0; step < 5; step++) {
                    on.forEach(
                            40,
                            i -> buffers.to[i] =
                                    (int) (buffers.from[i] * buffers.scale) + buffers.count + buffers.to.length);
                    on.forEach(1, i -> {
                        int[] old = buffers.from;
                        buffers.from = buffers.to;
                        buffers.to = buffers.count == 2 ? new int[60] : old;
                        buffers.count++;
                        buffers.scale += 0.5f;
                    });
                }
                data.download(buffers);
                buffers.count = -9;
                data.upload(buffers);
                on.forEach(40, i -> buffers.to[i] = buffers.count);
            }
            return buffers;
        });
    }

    @OnEveryDevice
    void arraysThatAKernelMadeOneAreNotTakenAsSeparate(Device device) {
        assertSameAsJava(device, on -> {
            Buffers buffers = new Buffers();
            buffers.from = new int[64];
            buffers.to = new int[64];
            try (Kept data = on.keep(buffers)) {
                for (int round = 0; round < 2; round++) {
                    on.forEach(64, i -> {
                        int before = buffers.from[i];
                        buffers.to[i] = before + i;
                        buffers.to[i] += buffers.from[i] * 2;
                    });
                    on.forEach(1, i -> buffers.to = buffers.from);
                }
            }
            return buffers;
        });
    }

    @OnEveryDevice
    void laterKernelsKnowTheClassesThatAnEarlierOneStored(Device device) {
        assertSameAsJava(device, on -> {
            Shape[] shapes = {new Square(2), new Square(3), new Square(4)};
            List<Object> seen = new ArrayList<>();
            try (Kept data = on.keep(shapes)) {
                for (int round = 0; round < 2; round++) {
                    seen.add(on.map(3, i -> shapes[i].area()));
                    seen.add(on.map(3, i -> shapes[i].getClass().getName()));
                    seen.add(on.map(3, i -> shapes[i] instanceof Record));
                    on.forEach(2, i -> shapes[i] = new Strip(i + 7));
                }
            }
            return List.of(shapes, seen);
        });
    }

    @OnEveryDevice
    void valuesKeepTheirIdentityBesideAKernelsOwnConstants(Device device) {
        assertSameAsJava(device, on -> {
            Object[] values = {"text", Colour.GREEN, 7, Square.class};
            try (Kept data = on.keep(values)) {
                return on.map(
                        4,
                        i -> (values[i] == "text" ? 1 : 0)
                                + (values[i] == Colour.GREEN ? 2 : 0)
                                + (values[i] == Integer.valueOf(i + 5) ? 4 : 0)
                                + (values[i] == Square.class ? 8 : 0));
            }
        });
    }

    @OnEveryDevice
    void aHostObjectThatAKernelStoresIsKeptFromThenOn(Device device) {
        assertSameAsJava(device, on -> {
            Node[] chains = new Node[2];
            Node guest = new Node(5, new Node(6, null));
            long sum;
            try (Kept data = on.keep(chains)) {
                on.forEach(1, i -> {
                    guest.value++;
                    chains[1] = guest;
                });
                on.forEach(1, i -> chains[1].next.value *= 10);
                on.forEach(1, i -> guest.value += guest.next.value);
                sum = sum(on, chains);
            }
            return List.of(chains, guest, sum);
        });
    }

    @OnEveryDevice
    void resultsAndStaticsReferToTheHostsObjects(Device device) {
        assertSameAsJava(device, on -> {
            Node[] chains = {new Node(1, null), new Node(2, null)};
            List<Node> wrapped;
            List<Node> made;
            try (Kept data = on.keep(chains)) {
                wrapped = on.map(2, i -> new Node(9, chains[i]));
                made = on.map(2, i -> chains[i].next = new Node(i, null));
                on.forEach(made, node -> node.value += 100);
                on.forEach(1, i -> latest = chains[1].next);
            }
            return List.of(chains, wrapped, made, latest);
        });
    }

    @OnEveryDevice
    void anObjectThatIsChangedAndUnlinkedIsChangedAndMayStillBeNamed(Device device) {
        assertSameAsJava(device, on -> {
            Node unlinked = new Node(1, null);
            Node head = new Node(0, unlinked);
            try (Kept data = on.keep(head)) {
                on.forEach(1, i -> head.next.value = 2);
                on.forEach(1, i -> {
                    head.next.next = new Node(3, head);
                    head.next = null;
                });
                data.download(unlinked);
                unlinked.value += 10;
                data.upload(unlinked);
                on.forEach(1, i -> unlinked.next.next.value = unlinked.value);
            }
            return List.of(head, unlinked);
        });
    }

    @OnEveryDevice
    void anObjectOutlivesItsResidentIfAnotherRefersToIt(Device device) {
        assertSameAsJava(device, on -> {
            Node[] outer = new Node[1];
            Node inner = new Node(1, new Node(2, null));
            try (Kept lasting = on.keep(outer)) {
                try (Kept brief = on.keep(inner)) {
                    on.forEach(1, i -> outer[0] = inner.next);
                    on.forEach(1, i -> inner.next.value += 5);
                }
                long between = inner.next.value;
                on.forEach(1, i -> outer[0].value *= between);
            }
            return List.of(outer, inner);
        });
    }

    @OnEveryDevice
    void aRerunForMoreHeapStartsFromTheSameData(Device device) {
        int length = device.name().startsWith("gpu") ? 40_000_000 : 3_000_000;
        assertSameAsJava(device, on -> {
            Node counter = new Node(0, null);
            int[] large = new int[70_000];
            Object[] all = {counter, large, new Object()};
            try (Kept data = on.keep(all)) {
                on.forEach(1, i -> {
                    synchronized (all[2]) {
                        counter.value++;
                        large[69_999]++;
                        counter.next = new Node(counter.value, counter.next);
                        counter.cells = new int[2 * length];
                        counter.cells[large[69_999]] = 4;
                        counter.value += counter.cells[1];
                        counter.cells = null;
                    }
                });
            }
            return all;
        });
    }

    private static int depth(int n, long[] visits) {
        visits[0]++;
        return n == 0 ? 0 : depth(n - 1, visits) * 3 + (int) visits[0];
    }

    @OnEveryDevice
    void aRerunForMoreStackStartsFromTheSameData(Device device) {
        assertSameAsJava(device, on -> {
            long[] visits = new long[2];
            try (Kept data = on.keep(visits)) {
                on.forEach(1, i -> visits[1] = depth(250, visits));
            }
            return visits;
        });
    }

    @OnEveryDevice
    void randomMixesOfKernelsAndTransfersAgree(Device device) {
        for (long seed : new long[] {1, 2, 3, 4}) {
            assertSameAsJava(device, on -> {
                Random random = new Random(seed);
                Node[] chains = new Node[12];
                List<Object> seen = new ArrayList<>();
                try (Kept data = on.keep(chains)) {
                    for (int step = 0; step < 150; step++) {
                        changeAtRandom(on, data, chains, random, seen);
                        seen.add(sum(on, chains));
                    }
                }
                return List.of(chains, seen);
            });
        }
    }

    private static void changeAtRandom(Launcher on, Kept data, Node[] chains, Random random, List<Object> seen) {
        int a = random.nextInt(chains.length);
        int b = random.nextInt(chains.length);
        switch (random.nextInt(8)) {
            case 0 -> on.forEach(chains.length, i -> chains[i] = new Node(a * i, chains[i]));
            case 1 -> on.forEach(1, i -> chains[a] = b < 4 || chains[b] == null ? null : chains[b].next);
            case 2 ->
                on.forEach(1, i -> {
                    for (Node node : chains) {
                        if (node != null) {
                            node.value = node.value * 3 + a;
                            if (node.cells != null) {
                                node.cells[node.cells.length - 1] += b;
                            }
                        }
                    }
                });
            case 3 ->
                on.forEach(1, i -> {
                    if (chains[a] != null) {
                        chains[a].next = chains[b];
                        chains[a].cells = new int[b == 0 ? 70_000 : b * 40];
                    }
                });
            case 4 -> {
                Node guest = new Node(b, new Node(a, null));
                seen.add(guest);
                on.forEach(1, i -> {
                    guest.next.next = chains[a];
                    chains[b] = guest;
                });
            }
            case 5 -> seen.add(on.map(1, i -> chains[a]));
            case 6 -> {
                data.download(chains);
                chains[a] = new Node(-b, chains[b]);
                data.upload(chains);
            }
            default -> {
                Node named = on.map(1, i -> chains[a]).get(0);
                if (named != null) {
                    data.download(named);
                    named.value--;
                    named.next = new Node(b, b % 2 == 0 ? named.next : null);
                    data.upload(named);
                }
            }
        }
    }
}
