import dev.sassafras.*;
import java.util.Arrays;

/** Reductions that keep index order, atomics under contention, and data that stays on the device. */
public class Reductions {
    /** One of the six symmetries of a triangle; composing them is associative and not commutative. */
    static final class Symmetry {
        final int id;
        final Symmetry[] followedBy = new Symmetry[6];

        Symmetry(int id) {
            this.id = id;
        }

        Symmetry then(Symmetry next) {
            return followedBy[next.id];
        }
    }

    record Bid(int price, int place) {}

    static int noise(int i) {
        return (i + 1) * 0x9e3779b1 >>> 9;
    }

    static Bid better(Bid p, Bid q) {
        return p == null ? q : q == null || p.price() >= q.price() ? p : q;
    }

    /** Composes the maps x -> m * x + c, with m in the upper half and c in the lower. */
    static int compose(int p, int q) {
        return (p >>> 16) * (q >>> 16) << 16 | p * (q >>> 16) + q & 0xffff;
    }

    static long compose(long p, long q) {
        return (p >>> 32) * (q >>> 32) << 32 | p * (q >>> 32) + q & 0xffffffffL;
    }

    static void step(Device gpu, int[] from, int[] to) {
        gpu.forEach(6, i -> to[i] = from[i] + from[(i + 1) % 6]);
    }

    static void reductions(Device gpu) {
        for (int n : new int[] {0, 1, 33, 100003}) {
            print(
                    "ordered int and long, n=" + n,
                    gpu.reduceInt(n, 1 << 16, i -> noise(i) | 1 << 16, (p, q) -> compose(p, q)),
                    gpu.reduceLong(n, 1L << 32, i -> noise(i) * 0x12345677L | 1L << 32, (p, q) -> compose(p, q)));
        }
        print("maximum of negatives", gpu.reduceInt(1025, Integer.MIN_VALUE, i -> -5 - noise(i), Math::max));
        print("exact float sum", (int) gpu.reduceFloat(4099, 0f, i -> i % 64 - 20, Float::sum));
        print("sum of negative zeros", gpu.reduceDouble(77, -0.0, i -> i * -0.0, Double::sum));
        print("NaN wins a minimum", gpu.reduceFloat(3001, 1f / 0, i -> i == 2999 ? Float.NaN : i, Math::min));
        print(
                "last number",
                gpu.reduceDouble(9001, Double.NaN, i -> i % 1000 == 3 ? i : Double.NaN, (p, q) -> q != q ? p : q));
        double[] sums = new double[4];
        for (int k = 0; k < 4; k++) sums[k] = gpu.reduceDouble(200000, 0.0, i -> 1.0 / (i + 1), Double::sum);
        print("rounded sum repeats", Arrays.stream(sums).distinct().count(), Math.round(sums[0] * 1e6));

        Symmetry[] group = new Symmetry[6];
        Arrays.setAll(group, Symmetry::new);
        for (Symmetry p : group) {
            for (Symmetry q : group) {
                p.followedBy[q.id] = group[(p.id % 3 * (q.id < 3 ? 1 : 2) + q.id) % 3 + (p.id < 3 == q.id < 3 ? 0 : 3)];
            }
        }
        int[] products = new int[12];
        for (int k = 0; k < 12; k++) {
            Symmetry product = gpu.reduce(k * k * 131, group[0], i -> group[noise(i) % 6], Symmetry::then);
            products[k] = Arrays.asList(group).indexOf(product);
        }
        print("symmetries", products);
        Bid[] bids = new Bid[5003];
        Arrays.setAll(bids, i -> i % 4 == 0 ? null : new Bid(noise(i) % 300, i));
        Bid best = gpu.reduce(bids.length, null, i -> bids[i], Reductions::better);
        print("first of equal bids", best.price(), best.place(), best == bids[best.place()]);
        print(
                "null identity",
                gpu.reduce(0, null, i -> bids[i], Reductions::better),
                gpu.reduce(900, null, i -> bids[4 * i], Reductions::better));
        try {
            print("failing term", gpu.reduceInt(9000, 0, i -> products[i % 2000 == 1500 ? i : 0], Integer::sum));
        } catch (ArrayIndexOutOfBoundsException e) {
            print("failing term", e.getClass().getSimpleName(), e.getMessage());
        }
    }

    static void atomics(Device gpu) {
        int n = 600;
        int[] ints = {0, 0, 0, -1, 0, 0, -7, 1, -1}, tickets = new int[n], winners = {0};
        long[] longs = {0xffffff00L, 0, 0, -1, 0, 0, -7, 1}, taken = new long[2 * n];
        float[] floats = new float[2];
        double[] doubles = new double[2];
        gpu.launch(Grid.blocks(6).threads(100), () -> {
            int id = Gpu.threadId(), v = noise(id) - (1 << 22);
            long w = v * 0x100000001L;
            tickets[Atomics.add(ints, 0, 1)]++;
            Atomics.add(longs, 0, 0x7fffffffL + id);
            Atomics.min(ints, 1, v);
            Atomics.min(longs, 1, w);
            Atomics.max(ints, 2, v);
            Atomics.max(longs, 2, w);
            Atomics.and(ints, 3, ~(1 << id % 29));
            Atomics.and(longs, 3, ~(1L << id % 59));
            Atomics.or(ints, 4, 1 << id % 16 * 2);
            Atomics.or(longs, 4, 2L << id % 32 * 2);
            Atomics.xor(ints, 5, v);
            Atomics.xor(longs, 5, w);
            taken[id] = Atomics.exchange(ints, 6, id);
            taken[n + id] = Atomics.exchange(longs, 6, (long) id << 32);
            for (int guess = 1, seen; (seen = Atomics.compareAndExchange(ints, 7, guess, guess * 3)) != guess; )
                guess = seen;
            for (long guess = 1, seen; (seen = Atomics.compareAndExchange(longs, 7, guess, guess * 5)) != guess; )
                guess = seen;
            if (Atomics.compareAndExchange(ints, 8, -1, id) == -1) Atomics.add(winners, 0, 1);
            Atomics.add(floats, 0, id * 0.5f);
            Atomics.add(floats, 1, Float.MIN_VALUE);
            Atomics.add(doubles, 0, id + 0x1p-20);
            Atomics.add(doubles, 1, Double.MIN_VALUE);
        });
        print("add", ints[0], longs[0], Arrays.stream(tickets).allMatch(t -> t == 1));
        print("min max", ints[1], ints[2], longs[1], longs[2]);
        print("and or xor", ints[3], ints[4], ints[5], longs[3], longs[4], longs[5]);
        print("exchange loses nothing", Arrays.stream(taken).sum() + ints[6] + longs[6]);
        print("compareAndExchange", ints[7], longs[7], winners[0]);
        print("floating add", Float.toHexString(floats[0]), Double.toHexString(doubles[0]));
        print("denormal add", Float.floatToIntBits(floats[1]), Double.doubleToLongBits(doubles[1]));

        int[] cell = {12}, old = new int[8];
        gpu.forEach(1, i -> {
            old[0] = Atomics.min(cell, 0, -3);
            old[1] = Atomics.max(cell, 0, 22);
            old[2] = Atomics.and(cell, 0, 7);
            old[3] = Atomics.or(cell, 0, 8);
            old[4] = Atomics.xor(cell, 0, 5);
            old[5] = Atomics.compareAndExchange(cell, 0, 0, 99);
            old[6] = cell[0]++;
            old[7] = Atomics.add(cell, 0, 100);
        });
        print("old values", old, cell[0]);
        int[] histogram = new int[5];
        gpu.launch(Grid.blocks(3).threads(77), () -> {
            int[] bins = Shared.ints(5);
            Atomics.add(bins, noise(Gpu.threadId()) % 5, 1);
            Gpu.barrier();
            if (Gpu.threadIdxX() < 5) Atomics.add(histogram, Gpu.threadIdxX(), bins[Gpu.threadIdxX()]);
        });
        print("shared histogram", histogram);
    }

    static void resident(Device gpu) {
        int[] grid = {1, 0, 0, 0, 0, 2}, next = new int[6], copy = new int[6];
        try (Resident data = gpu.keep(grid, next)) {
            for (int t = 0; t < 2; t++) {
                step(gpu, grid, next);
                step(gpu, next, grid);
            }
            step(gpu, grid, copy);
            print("ordinary array beside resident", copy);
            print("reduce of resident", gpu.reduceInt(6, 0, i -> grid[i], Integer::sum));
            data.download(grid);
            print("download one", grid);
            grid[2] = -1000;
            data.upload(grid);
            gpu.forEach(6, i -> next[i] += grid[i]);
            data.download();
            print("upload one, download all", grid, next);
            step(gpu, next, grid);
        }
        print("close downloads", grid);
        grid[0] = 7;
        step(gpu, grid, next);
        print("ordinary after close", next);
    }

    public static void main(String[] args) {
        try (Device gpu = Device.open()) {
            reductions(gpu);
            atomics(gpu);
            resident(gpu);
        }
    }

    static void print(String label, Object... values) {
        System.out.println(label + ": " + Arrays.deepToString(values));
    }
}
