package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Shared;
import dev.sassafras.Unsigned;
import dev.sassafras.tests.OnEveryDevice;
import java.math.BigInteger;
import java.util.Arrays;

/** Atomic updates, and the steps of unsigned arithmetic. */
class AtomicsTest {
    @OnEveryDevice
    void noUpdateIsLost(Device device) {
        assertSameAsJava(device, on -> {
            int[] ints = {0, 0, 0, -1, 0, 0, 1};
            long[] longs = {0, 0, 0, -1, 0, 0, 1};
            double[] doubles = new double[2];
            on.forEach(3000, i -> {
                int small = i * 0x9e3779b9;
                long large = i * 0x9e3779b97f4a7c15L;
                Atomics.add(ints, 0, small);
                Atomics.add(longs, 0, large);
                Atomics.min(ints, 1, small);
                Atomics.min(longs, 1, large);
                Atomics.max(ints, 2, small);
                Atomics.max(longs, 2, large);
                Atomics.and(ints, 3, ~(1 << i % 29));
                Atomics.and(longs, 3, ~(1L << i % 59));
                Atomics.or(ints, 4, 1 << i % 29);
                Atomics.or(longs, 4, 1L << i % 59);
                Atomics.xor(ints, 5, small);
                Atomics.xor(longs, 5, large);
                Atomics.add(doubles, i % 2, i % 2 == 0 ? i : Double.MIN_VALUE);
                if (i < 200) {
                    for (long guess = 1, old;
                            (old = Atomics.compareAndExchange(longs, 6, guess, guess * 3)) != guess; ) {
                        guess = old;
                    }
                }
            });
            return new Object[] {ints, longs, doubles};
        });
    }

    @OnEveryDevice
    void eachReturnsTheOldValue(Device device) {
        int[] cell = {12};
        int[] old = new int[9];
        device.forEach(1, i -> {
            old[0] = Atomics.add(cell, 0, 3);
            old[1] = Atomics.min(cell, 0, -2);
            old[2] = Atomics.max(cell, 0, 6);
            old[3] = Atomics.and(cell, 0, 3);
            old[4] = Atomics.or(cell, 0, 8);
            old[5] = Atomics.xor(cell, 0, 3);
            old[6] = Atomics.compareAndExchange(cell, 0, 1, 50);
            old[7] = Atomics.compareAndExchange(cell, 0, 9, 60);
            old[8] = Atomics.exchange(cell, 0, 70);
        });
        assertArrayEquals(new int[] {12, 15, -2, 6, 2, 10, 9, 9, 60}, old);
        assertEquals(70, cell[0]);
    }

    @OnEveryDevice
    void aFloatSumKeepsDenormalsAndTheSignOfZero(Device device) {
        float[] sizes = {
            0, Float.MIN_VALUE, Float.MIN_NORMAL, 0x1.8p-126f, 0x1.fffffep-101f, 0x1p-100f, 1, 1 / 0f, 0 / 0f
        };
        int count = 2 * sizes.length;
        float[] terms = new float[count];
        for (int i = 0; i < count; i++) {
            terms[i] = i % 2 == 0 ? sizes[i / 2] : -sizes[i / 2];
        }
        float[] sums = new float[count * count];
        float[] expected = new float[sums.length];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = terms[i / count];
            expected[i] = sums[i] + terms[i % count];
        }
        float[] before = sums.clone();
        float[] old = new float[sums.length];
        device.forEach(sums.length, i -> old[i] = Atomics.add(sums, i, terms[i % count]));
        assertArrayEquals(expected, sums);
        assertArrayEquals(before, old);
    }

    @OnEveryDevice
    void theyWorkOnSharedArraysAndCheckTheirIndex(Device device) {
        float[] out = new float[2];
        device.launch(Grid.blocks(2).threads(100), () -> {
            float[] tiny = Shared.floats(1);
            long[] count = Shared.longs(1);
            Atomics.add(tiny, 0, Float.MIN_VALUE);
            Atomics.add(count, 0, 3);
            Gpu.barrier();
            if (Gpu.threadIdxX() == 0) {
                out[Gpu.blockIdxX()] = tiny[0] * count[0];
            }
        });
        assertArrayEquals(new float[] {30_000 * Float.MIN_VALUE, 30_000 * Float.MIN_VALUE}, out);
        Throwable failure = assertThrows(
                ArrayIndexOutOfBoundsException.class,
                () -> device.launch(Grid.blocks(1).threads(9), () -> Atomics.add(Shared.ints(5), Gpu.threadId(), 1)));
        assertEquals("Index 5 out of bounds for length 5", failure.getMessage());
    }

    @OnEveryDevice
    void unsignedStepsAgreeWithBigInteger(Device device) {
        long[] words = {0, 1, 2, -1, -2, Long.MIN_VALUE, Long.MAX_VALUE, 0xffffffffL, 0x9e3779b97f4a7c15L};
        int count = words.length;
        long[] actual = new long[count * count * 5];
        device.forEach(actual.length, i -> {
            long a = words[i / 5 / count];
            long b = words[i / 5 % count];
            int kind = i % 5;
            actual[i] = kind == 4
                    ? Unsigned.multiplyHigh(a, b)
                    : kind < 2 ? Unsigned.carry(a, b, kind) : Unsigned.borrow(a, b, kind - 2);
        });
        long[] expected = new long[actual.length];
        Arrays.setAll(expected, i -> {
            BigInteger a = new BigInteger(Long.toUnsignedString(words[i / 5 / count]));
            BigInteger b = new BigInteger(Long.toUnsignedString(words[i / 5 % count]));
            int kind = i % 5;
            BigInteger withCarry = b.add(BigInteger.valueOf(kind % 2));
            BigInteger exact = kind == 4 ? a.multiply(b) : kind < 2 ? a.add(withCarry) : a.subtract(withCarry);
            return exact.shiftRight(Long.SIZE).abs().longValue();
        });
        assertArrayEquals(expected, actual);
    }
}
