package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;

/** Arrays that stay in the method that makes them, and so need no heap unless they are long. */
class ScratchArraysTest {
    private static final int N = 3000;

    /** Pascal's triangle, by two rows that are swapped. */
    private static long middle(int length) {
        long[] previous = new long[length];
        long[] current = new long[length];
        for (int row = 0; row < length; row++) {
            current[0] = 1;
            for (int column = 1; column <= row; column++) {
                current[column] = previous[column - 1] + previous[column];
            }
            long[] spare = previous;
            previous = current;
            current = spare;
        }
        return length == 0 ? 0 : previous[length / 2];
    }

    @OnCompiledDevices
    void onlyLongOnesTakeHeap(Device device) {
        long[] results = new long[N];
        for (int longest : new int[] {64, 70}) {
            long bytes = device.forEach(N, i -> results[i] = middle(i % (longest + 1)))
                    .bytesAllocated();

            assertTrue(bytes > 0 == longest > 64, bytes + " bytes up to " + longest);
            for (int i = 0; i < N; i++) {
                assertEquals(middle(i % (longest + 1)), results[i]);
            }
        }
    }

    @OnEveryDevice
    void eachStartsWithZeros(Device device) {
        assertSameAsJava(
                device,
                on -> on.map(N, i -> {
                    int sum = 0;
                    for (int round = 0; round < 5; round++) {
                        byte[] seen = new byte[1 + (i + 7 * round) % 21];
                        int[] counts = new int[100];
                        for (int k = 0; k < i % 50; k++) {
                            sum = 31 * sum + seen[k * k % seen.length]++ + counts[(k * i + round) % 100]++;
                        }
                    }
                    return sum;
                }));
    }

    @OnEveryDevice
    void oneThatOutlastsItsTripIsNotOverwritten(Device device) {
        int[] first = {1, 2, 3};
        assertSameAsJava(
                device,
                on -> on.map(N, i -> {
                    int[] last = first;
                    for (int round = 0; round < i % 9; round++) {
                        int[] next = new int[last.length + 1];
                        for (int k = 0; k < last.length; k++) {
                            next[k + 1] = last[k] + next[k];
                        }
                        last = next;
                    }
                    return last[last.length - 1];
                }));
    }

    @OnEveryDevice
    void aNameMayStandForOneOrForTheHostsAndBoundsAreChecked(Device device) {
        double[] shared = {1, 2, 3, 4, 5};
        double[] results = new double[N];
        assertSameAsJava(
                device,
                on -> on.failure(() -> on.forEach(N, i -> {
                            double[] own = new double[5 + i % 4];
                            own[i % 5] = i;
                            double[] either = i % 3 == 0 ? shared : own;
                            results[i] = either[i % 5] + either[i < 2000 ? 4 : 7];
                        }))
                        .thrown()
                        .getMessage());
    }
}
