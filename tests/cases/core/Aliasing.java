import dev.sassafras.Device;
import dev.sassafras.Kernel;
import java.util.Arrays;
import java.util.List;

/** One thing under several names, and what travels each way. Every thread keeps to its own elements. */
public class Aliasing {
    record View(int[] data, int offset) {}

    static final class Counter {
        int value;
    }

    static final class Job implements Kernel {
        Thread owner = Thread.currentThread(); // never read by the kernel, so it need not travel
        Counter first, second;
        int[] source;
        int scale = 1, result;

        @Override
        public void gpuMethod() {
            first.value = 10;
            second.value += source.length;
            result = first.value * scale + source[source.length - 1];
        }
    }

    static void blend(Device gpu, int[] to, int[] from) {
        gpu.forEach(4, i -> {
            int before = from[i];
            to[i] = before + 100;
            for (int k = 0; k < 3; k++) to[i] += from[i] - before + 1;
        });
    }

    /** Each thread copies forwards within its own six elements; on one array the first value smears. */
    static void slide(Device gpu, View to, View from) {
        gpu.forEach(2, i -> {
            for (int k = 6 * i; k < 6 * i + 5; k++) to.data()[to.offset() + k] = from.data()[from.offset() + k];
        });
    }

    static void addRowNumbers(Device gpu, int[][] rows) {
        gpu.forEach(5, column -> {
            for (int r = 0; r < rows.length; r++) {
                if (rows[r] != null && column < rows[r].length) rows[r][column] = rows[r][column] * 2 + r;
            }
        });
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            int[] a = {1, 2, 3, 4}, b = {1, 2, 3, 4};
            blend(gpu, a, b);
            print("two arrays", a, b);
            blend(gpu, b, b);
            print("then one array", b);
            blend(gpu, b, a);
            print("then two again", a, b);

            int[] line = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, spare = new int[12];
            slide(gpu, new View(spare, 1), new View(line, 0));
            print("separate views", spare);
            slide(gpu, new View(line, 1), new View(line, 0));
            print("overlapping views", line);

            int[] shared = {1, 1, 1}, twin = {1, 1, 1};
            int[][] rows = {shared, {}, null, {5, 6, 7, 8, 9}, shared, twin};
            addRowNumbers(gpu, rows);
            print("jagged and shared rows", (Object) rows);
            print("rows keep identity", rows[0] == shared, rows[4] == shared, rows[5] == twin);
            rows[4] = new int[] {0, 0};
            rows[2] = twin;
            shared[1] = -50;
            addRowNumbers(gpu, rows);
            print("host rearranged rows", (Object) rows);
            boolean[] same = new boolean[6];
            gpu.forEach(6, i -> same[i] = rows[i] == twin);
            print("identity in the kernel", same);

            long[] leaf = {3, 4};
            long[][] plane = {leaf, {5, 6}, leaf};
            long[][][] cube = {plane, {leaf}, plane};
            gpu.forEach(2, i -> {
                cube[0][0][i] += 10;
                cube[1][0][i] *= 3;
                cube[2][1][i] += leaf[i] + plane[2][i];
            });
            print("three ranks", (Object) cube);

            int[] left = {1}, right = {2, 2};
            int[][] pairs = {left, right};
            gpu.forEach(1, i -> {
                int[] old = pairs[0];
                old[0] = 9;
                pairs[0] = pairs[1];
                pairs[1] = null;
            });
            print("changed then unlinked", left, pairs[0] == right, pairs[1]);

            boolean[] flags = {true, true, false, true, false, false, true};
            byte[] bytes = {-1, -2, -3, -4, -5, -6, -7};
            short[] shorts = {-1, -2, -3, -4, -5, -6, -7};
            char[] chars = "sparrow".toCharArray();
            int[] ints = {1, 2, 3, 4, 5, 6, 7};
            long[] longs = {-1, -2, -3, -4, -5, -6, -7};
            float[] floats = {1, 0, 0, 4, -0f, 6, 7};
            double[] doubles = {1, 0, 0, 4, -0.0, 6, 7};
            gpu.forEach(6, i -> {
                if (i % 3 == 0) return;
                flags[i] = !flags[i];
                bytes[i] = (byte) (i * 60);
                shorts[i] = (short) (i * 15000);
                chars[i] = (char) ('A' + i);
                ints[i] = 0;
                longs[i] = (long) i << 33;
                floats[i] = -floats[i];
                doubles[i] = -doubles[i];
            });
            print("part of boolean", flags);
            print("part of byte", bytes);
            print("part of short", shorts);
            print("part of char", chars);
            print("part of int", ints);
            print("part of long", longs);
            print("part of float", floats);
            print("part of double", doubles);

            byte[] many = new byte[100003];
            Arrays.fill(many, (byte) 7);
            gpu.forEach(3, i -> many[i * 50001] = 0);
            print("three of many", Arrays.hashCode(many), many[100001], many[100002]);

            Job job = new Job();
            Counter one = new Counter(), two = new Counter();
            job.first = one;
            job.second = two;
            job.source = a;
            gpu.run(List.of(job));
            print("two objects", job.result, one.value, two.value);
            job.second = one;
            gpu.run(List.of(job));
            print("then one object", job.result, one.value, two.value);
            a[3] = 5000;
            job.scale = -1;
            gpu.run(List.of(job));
            print("host changed values", job.result);
            job.source = line;
            gpu.run(List.of(job));
            print("host changed the array", job.result, job.source == line);
            print("unread field", job.owner == Thread.currentThread());
        }
    }

    static void print(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }
}
