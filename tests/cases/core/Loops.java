import dev.sassafras.Device;
import java.util.Arrays;

/** Control flow, the shapes of ranges, and exceptions that must, or must not, reach the host. */
public class Loops {
    static final class Cell {
        long total;
        int calls;
    }

    static int labelled(int n) {
        int sum = 0;
        rows:
        for (int r = -1; r <= 4; r++) {
            if (r == n % 5) continue;
            for (int c = -1; c <= 2; c++) {
                if (r * c == n) break rows;
                if (r + c == n - 3) continue rows;
                if (c > r) break;
                sum = sum * 3 + r - c;
            }
            sum += 100;
        }
        return sum;
    }

    static int digits(int n) {
        int count = 0;
        do {
            if (n % 10 == 7) continue;
            count++;
        } while ((n /= 10) != 0);
        return count;
    }

    /** The bound is far past the end of the array; the data always ends the loop first. */
    static int find(int[] data, int from, int bound) {
        for (int k = from; k < bound; k++) {
            if (data[k] < 0) return -k;
            if (data[k] == from) return k;
        }
        return 99;
    }

    @SuppressWarnings("fallthrough")
    static int choose(int key) {
        int r = 1;
        switch (key) {
            case -1:
                r += 2;
            case 0:
                r *= 5;
                break;
            case 1:
            case 3:
                return 40 + key;
            default:
                r = -r;
            case 4:
                r -= 7;
        }
        return r * 100
                + switch (key) {
                    case Integer.MIN_VALUE -> 1;
                    case 2, 70000 -> 2;
                    case 0x7fffffff -> 3;
                    default -> 4;
                };
    }

    static boolean note(Cell cell, int mark, boolean result) {
        cell.calls = cell.calls * 10 + mark;
        return result;
    }

    public static void main(String[] args) {
        int[] keys = {-1, 0, 1, 2, 4, 70000, Integer.MIN_VALUE, Integer.MAX_VALUE};
        int[] data = {3, 9, 1, 0, 2, 8, 5, -4}, edge = {Integer.MAX_VALUE, Integer.MIN_VALUE}, out = new int[8];
        long[] wide = {-1, 0xffffffffL, 5, Long.MAX_VALUE, 0, -9, 1L << 40, 77};
        Cell[] cells = new Cell[8];
        Arrays.setAll(cells, i -> new Cell());
        int[] nothing = null;

        try (Device gpu = Device.open()) {
            gpu.forEach(8, i -> out[i] = labelled(data[i]));
            print("labels", out);
            gpu.forEach(8, i -> out[i] = digits(keys[i]));
            print("do-while", out);
            gpu.forEach(8, i -> out[i] = find(data, i, edge[0]));
            print("early return before the end", out);
            gpu.forEach(8, i -> {
                out[i] = 0;
                for (int k = 7; k >= i; k -= i % 3 + 1) out[i] = out[i] * 10 + data[k];
            });
            print("negative strides", out);
            gpu.forEach(8, i -> {
                out[i] = 0;
                for (int k = edge[0] - 3 * i; k > 0; k += 2) out[i]++;
            });
            print("ends by wrapping", out);
            gpu.forEach(8, i -> {
                int trips = 0;
                for (int k = edge[0] - i; k <= edge[0]; k++) if (++trips == 12 || k == edge[1] + 5) break;
                for (int k = edge[1] + i; k < edge[0] - 2; k--) trips += 100;
                out[i] = trips;
            });
            print("bounds at the limits", out);
            gpu.forEach(8, i -> {
                int u = 1, v = 2, w = 3, last = 0;
                for (int k = 0; k < data[i]; k++) {
                    last = u;
                    u = v;
                    v = w;
                    w = last;
                }
                out[i] = last * 1000 + u * 100 + v * 10 + w;
            });
            print("rotating variables", out);
            gpu.forEach(8, i -> out[i] = choose(keys[i]));
            print("switches", out);
            gpu.forEach(8, i -> {
                Cell c = cells[i];
                boolean p = note(c, 1, i % 2 == 0) && note(c, 2, i > 3) || note(c, 3, i < 2) & note(c, 4, i != 0);
                out[i] = p ? c.calls : -c.calls;
            });
            print("short circuits", out);
            gpu.forEach(8, i -> {
                int k = i;
                long before = wide[k++]++, after = cells[i].total = wide[--k] += before << 1;
                out[k] = (int) (cells[i].total-- - before >> 8) + (after == wide[i] ? k++ + k : -1);
            });
            System.out.println("wide stack shapes: " + Arrays.toString(wide) + Arrays.toString(out) + cells[1].total);
            gpu.forEach(8, i -> {
                out[i] = i;
                for (int k = 0; k < data[3]; k++) out[i] += nothing[0] + i / data[3];
            });
            print("faults in a loop of no trips", out);

            for (int n : new int[] {0, 1, 31, 1021, 65537}) {
                int[] hits = new int[n + 40];
                gpu.forEach(n, i -> hits[i] += i + 1);
                System.out.println("range " + n + ": " + wrong(hits, n));
            }
            for (int[] size : new int[][] {{37, 19}, {1, 70001}, {1031, 1}, {0, 5}}) {
                int w = size[0], h = size[1];
                int[] hits = new int[w * h + 40];
                gpu.forEach(w, h, (x, y) -> hits[y * w + x] += x < w && y < h ? y * w + x + 1 : -1);
                System.out.println("range " + w + "x" + h + ": " + wrong(hits, w * h));
            }
            fails("negative range", () -> gpu.forEach(keys[0], i -> out[0] = i));
            fails("range too large", () -> gpu.forEach(65536, 32768, (x, y) -> out[0] = x));

            int[] big = new int[5000];
            fails("lowest index", () -> gpu.forEach(5000, i -> big[i] = 1 + data[i % 997 == 700 ? i : 0]));
            System.out.println("all or nothing: " + (gpu.name().equals("jvm") || Arrays.equals(big, new int[5000])));
            fails(
                    "negative index, value unused",
                    () -> gpu.forEach(3, i -> {
                        int unused = data[keys[i]];
                    }));
            fails("null array", () -> gpu.forEach(40, i -> big[i] = i == 33 ? nothing.length : 0));
            fails(
                    "slowest is lowest",
                    () -> gpu.forEach(5000, i -> {
                        int h = i;
                        for (int k = 0; k < (i == 41 ? 300000 : 1); k++) h = h * 31 + k;
                        big[i] = i == 41 ? h % data[3] : i > 4990 ? nothing[0] : h;
                    }));
            fails(
                    "lowest in two dimensions",
                    () -> gpu.forEach(50, 9, (x, y) -> {
                        if (x == 48 && y == 2 || x == 1 && y == 3) out[x * 100 + y] = 1;
                    }));
            fails("value before store", () -> gpu.forEach(1, i -> out[keys[5]] = (int) (wide[0] / data[3])));
            fails("load before value", () -> gpu.forEach(1, i -> out[keys[5]] += data[0] / data[3]));
            gpu.forEach(8, i -> out[i] = data[7 - i] * 2);
            print("good launch afterwards", out);
        }
    }

    static void print(String label, int[] values) {
        System.out.println(label + ": " + Arrays.toString(values));
    }

    static String wrong(int[] hits, int n) {
        int count = 0;
        for (int i = 0; i < hits.length; i++) if (hits[i] != (i < n ? i + 1 : 0)) count++;
        return count + " wrong";
    }

    static void fails(String label, Runnable launch) {
        try {
            launch.run();
            System.out.println(label + ": no exception");
        } catch (ArrayIndexOutOfBoundsException | ArithmeticException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName() + " " + e.getMessage());
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getSimpleName());
        }
    }
}
