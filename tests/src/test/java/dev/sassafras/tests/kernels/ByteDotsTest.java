package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Random;

/** Sums of bytes that are taken four at a time. */
class ByteDotsTest {
    private static final int ROWS = 300;

    private static byte[] noise(int count) {
        byte[] values = new byte[count];
        new Random(count).nextBytes(values);
        return values;
    }

    @OnEveryDevice
    void signedAndUnsignedAtEveryAlignment(Device device) {
        for (int n : new int[] {0, 3, 16, 36, 64, 77}) {
            assertSameAsJava(device, on -> {
                byte[] rows = noise(ROWS * n);
                byte[] vector = noise(2000);
                int[] sums = new int[4 * ROWS];
                on.forEach(ROWS, row -> {
                    int signed = row;
                    int mixed = 0;
                    int unsigned = Integer.MAX_VALUE;
                    int plain = 0;
                    for (int k = 0; k < n; k++) {
                        signed += rows[row * n + k] * vector[k];
                        mixed += (rows[row * n + k] & 0xff) * vector[k];
                        unsigned += (rows[row * n + k] & 0xff) * (vector[k] & 0xff);
                        plain += rows[row * n + k];
                    }
                    sums[4 * row] = signed;
                    sums[4 * row + 1] = mixed;
                    sums[4 * row + 2] = unsigned;
                    sums[4 * row + 3] = plain;
                });
                return sums;
            });
        }
    }

    @OnEveryDevice
    void aRowThatIsShortFailsAtItsElement(Device device) {
        assertSameAsJava(device, on -> {
            int n = Integer.valueOf(32);
            byte[] rows = noise(ROWS * n - 3);
            int[] sums = new int[ROWS];
            Runnable launch = () -> on.forEach(ROWS, row -> {
                int sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += rows[row * n + k] * rows[k];
                }
                sums[row] = sum;
            });
            return on.failure(launch, sums);
        });
    }
}
