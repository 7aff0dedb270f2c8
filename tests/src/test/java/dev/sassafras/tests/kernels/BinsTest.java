package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntConsumer;

/** Atomic updates that a block gathers in a private copy, and those that it must not. */
class BinsTest {
    /** More than a GPU's grid covers without striding. */
    private static final int MANY = 5_000_011;

    private static byte[] noise(int count) {
        byte[] values = new byte[count];
        new Random(count).nextBytes(values);
        return values;
    }

    @OnEveryDevice
    void histogramsOfEverySize(Device device) {
        for (int[] sizes : new int[][] {{1, 256}, {1000, 256}, {MANY, 256}, {90_000, 8186}, {90_000, 8187}}) {
            assertSameAsJava(device, on -> {
                byte[] values = noise(sizes[0]);
                int[] bins = new int[sizes[1]];
                int last = bins.length - 1;
                bins[last] = 7;
                on.forEach(values.length, i -> Atomics.add(bins, last - (values[i] & 0xff), 1));
                return bins;
            });
        }
    }

    @OnEveryDevice
    void theJdksAtomicArrays(Device device) {
        assertSameAsJava(device, on -> {
            byte[] values = noise(100_000);
            AtomicIntegerArray counts = new AtomicIntegerArray(256);
            AtomicLongArray sums = new AtomicLongArray(4);
            counts.set(3, 9);
            on.forEach(values.length, i -> {
                counts.incrementAndGet(values[i] & 0xff);
                sums.getAndAdd(i & 3, values[i]);
            });
            return counts + " " + sums;
        });
    }

    @OnEveryDevice
    void planesOfEveryShape(Device device) {
        for (int[] sides : new int[][] {{2301, 2203}, {3, MANY / 3}, {MANY, 1}}) {
            assertSameAsJava(device, on -> {
                int width = sides[0];
                byte[] values = noise(width * sides[1]);
                int[] bins = new int[256];
                long[] count = new long[1];
                on.forEach(width, sides[1], (x, y) -> {
                    Atomics.add(bins, values[y * width + x] & 0xff, x - y);
                    Atomics.add(count, 0, 1L << 33);
                });
                return new Object[] {bins, count};
            });
        }
    }

    @OnEveryDevice
    void warpsThatRunAlongY(Device device) {
        assertSameAsJava(device, on -> {
            int height = 40_007;
            byte[] values = noise(131 * height);
            byte[] copy = new byte[values.length];
            int[] bins = new int[256];
            on.forEach(131, height, (x, y) -> {
                copy[x * height + y] = values[x * height + y];
                Atomics.add(bins, values[x * height + y] & 0xff, 1);
            });
            return new Object[] {bins, Arrays.equals(copy, values)};
        });
    }

    @OnEveryDevice
    void everyKindOfUpdateLeavesOtherBinsAlone(Device device) {
        assertSameAsJava(device, on -> {
            int[] least = {5, 5, 5, 5};
            long[] most = {-5, -5, -5, -5};
            long[] and = {-2, -2, -2, -2};
            int[] xor = {9, 9, 9, 9};
            int[] or = {1, 1, 1, 1};
            on.forEach(70_000, i -> {
                int bits = i * 0x9e3779b9;
                if (bits % 5 != 0) {
                    Atomics.min(least, i % 3, bits | 8);
                    Atomics.max(most, i % 3, bits * 3L);
                    Atomics.and(and, i % 3, ~(1L << i % 50));
                    Atomics.xor(xor, i % 3, bits);
                    Atomics.or(or, i % 3, 1 << i % 20);
                }
            });
            return new Object[] {least, most, and, xor, or};
        });
    }

    @OnEveryDevice
    void anIndexSeesItsOwnUpdateThroughAnyName(Device device) {
        for (boolean isAliased : new boolean[] {false, true}) {
            assertSameAsJava(device, on -> {
                int[] bins = new int[2000];
                int[] read = isAliased ? bins : new int[2000];
                int[] seen = new int[2000];
                on.forEach(2000, i -> {
                    Atomics.add(bins, i, i);
                    seen[i] = Atomics.add(read, i, 0);
                });
                return new Object[] {bins, seen};
            });
        }
    }

    @OnEveryDevice
    void theLowestIndexThatFailsWins(Device device) {
        assertSameAsJava(device, on -> {
            int[] values = new int[MANY];
            values[MANY - 600_000] = 20;
            values[MANY - 599_968] = 21;
            values[MANY - 1] = 22;
            int[] places = {3};
            int[] bins = new int[10];
            return on.failure(() -> on.forEach(MANY, i -> Atomics.add(bins, places[values[i]], 1)), bins);
        });
    }

    @OnEveryDevice
    void binsThatAreNullFailOnlyWhereTheyAreUsed(Device device) {
        int[] none = null;
        IntConsumer updateFrom = first -> device.forEach(1000, i -> {
            if (i >= first) {
                Atomics.add(none, 0, 1);
            }
        });
        updateFrom.accept(1000);
        assertThrows(NullPointerException.class, () -> updateFrom.accept(999));
    }
}
