package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnEveryDevice;
import java.util.stream.IntStream;

/** Tables whose literals are folded into a kernel, and which the program may change all the same. */
class TablesTest {
    private static final int[][] MASK = {{-1, 0, 1}, {-2, 0, 2}};
    private static final float[] SIGNS = {0f, 1f};

    private static Object filter(Launcher on) {
        int[] in = IntStream.range(0, 1003).map(i -> i * i).toArray();
        float[] out = new float[2000];
        Runnable launch = () -> on.forEach(1000, i -> {
            int sum = 0;
            for (int row = 0; row < 2; row++) {
                for (int column = 0; column < 3; column++) {
                    sum += MASK[row][column] * in[i + row + column];
                }
            }
            out[2 * i] = SIGNS[0] * i;
            out[2 * i + 1] = SIGNS[1] * sum;
        });
        return on.outcome(launch, out);
    }

    @OnEveryDevice
    void aKernelSeesEveryChange(Device device) {
        int[] row = MASK[1];
        try {
            for (int[] other : new int[][] {row, {-2, 0, 3}, {-2, 0, 2, 9}, {-2, 0}, null, row}) {
                MASK[1] = other;
                assertSameAsJava(device, TablesTest::filter);
            }
            SIGNS[0] = -0f;
            assertSameAsJava(device, TablesTest::filter);
        } finally {
            MASK[1] = row;
            SIGNS[0] = 0f;
        }
    }
}
