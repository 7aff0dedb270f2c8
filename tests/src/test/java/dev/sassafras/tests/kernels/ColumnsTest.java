package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.Scenario;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Isolated;

/** Items that travel outside the walk. Each scenario runs whole, and cut into many pieces. */
@Isolated("sets a system property")
class ColumnsTest {
    private static final int N = 10_000;
    private static final String IN_PIECES = "sassafras.test.alwaysOverlap";

    private enum Side {
        BUY,
        SELL
    }

    private record Desk(String name, double[] limits) {}

    private record Trade(int id, double price, byte flags, char code, Side side, Desk desk, String note) {}

    private record Quote(long id, float value, short rank, String note, Trade trade) {}

    private sealed interface Shape {
        double area();
    }

    private record Square(double side) implements Shape {
        @Override
        public double area() {
            return side * side;
        }
    }

    private record Stack(Shape[] layers) implements Shape {
        @Override
        public double area() {
            double sum = 0;
            for (Shape layer : layers) {
                sum += layer == null ? -1 : layer.area();
            }
            return sum;
        }
    }

    private static final class Cell {
        int count;
        double mass;
        boolean flag;
        int[] history = new int[3];
        Cell next;
        String label;

        Cell(int number) {
            mass = number;
        }
    }

    private static final class Wide {
        double a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;
        int wanted;
        String unused = "unused";
    }

    private static final class Holder {
        Quote first;
    }

    private static <T> ArrayList<T> listOf(int size, IntFunction<T> item) {
        return new ArrayList<>(IntStream.range(0, size).mapToObj(item).toList());
    }

    private static ArrayList<Trade> trades() {
        ArrayList<Desk> desks = listOf(7, i -> new Desk("desk" + i, new double[i * 20 + 1]));
        return listOf(
                N,
                i -> new Trade(
                        i,
                        i * 0.5,
                        (byte) i,
                        (char) -i,
                        Side.values()[i % 2],
                        desks.get(i % 7),
                        i % 5 == 0 ? null : "n" + i));
    }

    private static void assertSameWholeAndInPieces(Device device, Scenario scenario) {
        assertSameAsJava(device, scenario);
        System.setProperty(IN_PIECES, "true");
        try {
            assertSameAsJava(device, scenario);
        } finally {
            System.clearProperty(IN_PIECES);
        }
    }

    @OnCompiledDevices
    void onlyTheUsedFieldsCrossWithNoHeaders(Device device) {
        ArrayList<Wide> items = listOf(N, i -> new Wide());
        LaunchStats stats = device.forEach(items, item -> item.wanted += 2);

        assertEquals(2, items.get(N - 1).wanted);
        // What is written goes up with its hash, by which repeats are found.
        assertTrue(stats.bytesUploaded() < 9L * N && stats.bytesDownloaded() < 5L * N, stats::toString);
    }

    @OnCompiledDevices
    void flatResultsLeaveTheKernelsGarbageOnTheDevice(Device device) {
        List<LaunchStats> launches = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            List<Square> squares = device.withListener(launches::add)
                    .map(N, i -> new Square(("garbage" + i).repeat(i % 7).length()));
            assertEquals(new Square(33), squares.get(N - 1));
        }

        assertTrue(launches.get(1).bytesDownloaded() < 9L * N, launches::toString);
    }

    @OnEveryDevice
    void resultsMayDifferFromThoseBefore(Device device) {
        assertSameWholeAndInPieces(device, on -> {
            String kept = "the host's";
            Quote own = new Quote(0, 0, (short) 0, kept, null);
            List<List<Object>> all = new ArrayList<>(List.of(List.of(own)));
            // Each oddity comes after enough launches for columns to be tried again.
            for (int round = 0; round < 6 * 17; round++) {
                int oddity = round % 17 == 16 ? round / 17 : -1;
                all.add(on.map(100, i -> {
                    Quote quote = new Quote(i, i, (short) -i, i % 2 == 0 ? kept : null, null);
                    return switch (i == 97 ? oddity : -1) {
                        case 0 -> null;
                        case 1 -> own;
                        case 2 -> new Square(i);
                        case 3 -> new Quote(i, i, (short) i, kept + i, null);
                        case 4 -> new int[] {i};
                        default -> quote;
                    };
                }));
            }
            return all;
        });
    }

    @OnEveryDevice
    void resultsReferToTheItemsOwnObjects(Device device) {
        assertSameWholeAndInPieces(device, on -> {
            ArrayList<Trade> trades = trades();
            return List.of(
                    trades,
                    on.map(
                            trades,
                            t -> new Quote(
                                    t.id + t.code,
                                    (float) (t.side == Side.BUY ? t.price : t.desk.limits.length),
                                    t.flags,
                                    t.id % 3 == 0 ? t.note : t.desk.name + t.note,
                                    t.id % 4 == 0 ? t : null)));
        });
    }

    @OnEveryDevice
    void classesMixAndNest(Device device) {
        assertSameWholeAndInPieces(device, on -> {
            ArrayList<Shape> shapes = listOf(N, i -> {
                Shape shape = new Square(i);
                // Only the later pieces have stacks, some deeper than columns go.
                for (int depth = 0; i > N / 2 && depth < (i % 100 == 0 ? 9 : i % 3); depth++) {
                    shape = new Stack(new Shape[] {shape, null, new Square(depth)});
                }
                return i % 11 == 0 ? null : shape;
            });
            return on.map(shapes, shape -> shape == null ? null : shape.area());
        });
    }

    @OnEveryDevice
    void writesReachFieldsElementsAndReferences(Device device) {
        assertSameWholeAndInPieces(device, on -> {
            ArrayList<Cell> cells = listOf(N, Cell::new);
            cells.forEach(cell -> cell.label = "old");
            on.forEach(cells, cell -> {
                int number = (int) cell.mass;
                cell.mass /= 3;
                cell.flag = number % 2 == 0;
                cell.history[number % 3] += number;
                if (number % 4 == 0) {
                    cell.label = "cell" + number;
                    cell.next = cell.next == null ? cell : null;
                }
            });
            return cells;
        });
    }

    @OnEveryDevice
    void anObjectThatIsReachedTwiceStaysOne(Device device) {
        for (int repeats : new int[] {1, 50, N / 2}) {
            assertSameWholeAndInPieces(device, on -> {
                ArrayList<Cell> cells = listOf(N, Cell::new);
                cells.forEach(cell -> cell.next = new Cell(0));
                for (int k = 0; k < repeats; k++) {
                    cells.get(N - 1 - k).next = cells.get(N - 1 - k);
                }
                on.forEach(cells, cell -> {
                    cell.count += 5;
                    cell.next.count *= 3;
                    cell.mass = cell.count;
                });
                return cells;
            });
        }
    }

    @OnEveryDevice
    void anArrayOfAnItemMayBeWrittenUnderAnotherName(Device device) {
        assertSameWholeAndInPieces(device, on -> {
            ArrayList<Desk> desks = listOf(N, i -> new Desk("", new double[] {i}));
            double[] last = desks.get(N - 1).limits;
            return on.map(desks, desk -> {
                if (desk.limits[0] == N - 1) {
                    last[0] = -1;
                }
                return desk.limits[0];
            });
        });
    }

    @OnEveryDevice
    void identityIsTheJvmsWhereTheKernelLooks(Device device) {
        ArrayList<Square> squares = listOf(N, i -> new Square(1));
        Square chosen = squares.get(N / 2);
        squares.set(N - 1, chosen);
        List<Integer> seen = device.map(squares, square -> square == chosen ? -1 : System.identityHashCode(square));

        assertEquals(
                squares.stream()
                        .map(square -> square == chosen ? -1 : System.identityHashCode(square))
                        .toList(),
                seen);
    }

    @OnEveryDevice
    void aResultThatIsAlsoStoredIsMadeOnce(Device device) {
        Holder holder = new Holder();
        List<Quote> quotes = device.map(N, i -> {
            Quote quote = new Quote(i, 0, (short) 0, null, null);
            if (i == N - 1) {
                holder.first = quote;
            }
            return quote;
        });

        assertSame(quotes.get(N - 1), holder.first);
    }

    @OnEveryDevice
    void aLateFailureChangesNoItem(Device device) {
        ArrayList<Cell> cells = listOf(N, Cell::new);
        System.setProperty(IN_PIECES, "true");
        try {
            assertThrows(
                    ArithmeticException.class,
                    () -> device.map(cells, cell -> cell.count = 1_000_000 / (N - 1 - (int) cell.mass)));
        } finally {
            System.clearProperty(IN_PIECES);
        }

        assertEquals(device.name().equals("jvm"), cells.get(0).count != 0);
    }

    @OnCompiledDevices
    void keptItemsAreUsedWhereTheyLie(Device device) {
        ArrayList<Cell> cells = listOf(N, Cell::new);
        Cell kept = cells.get(N / 2);
        try (Resident data = device.keep(kept)) {
            device.forEach(cells, cell -> cell.count++);
            device.forEach(cells, cell -> cell.count += 10);
            assertEquals(0, kept.count);
            data.download();
        }

        assertTrue(cells.stream().allMatch(cell -> cell.count == 11));
    }

    private interface Gauge {
        int read();
    }

    private record Fixed(int read) implements Gauge {}

    private record Panel(Gauge gauge) {}

    @OnCompiledDevices
    void aRefusalNamesTheWayFromTheItems(Device device) {
        Gauge unknown = (Gauge) Proxy.newProxyInstance(
                Gauge.class.getClassLoader(), new Class<?>[] {Gauge.class}, (self, method, arguments) -> 0);
        ArrayList<Panel[]> items = listOf(N, i -> new Panel[] {null, new Panel(i == 9_000 ? unknown : new Fixed(i))});
        DeviceException refusal =
                assertThrows(DeviceException.class, () -> device.map(items, pair -> pair[1].gauge.read()));

        assertTrue(refusal.getMessage().contains("items[9000][1].gauge"), refusal::getMessage);
    }
}
