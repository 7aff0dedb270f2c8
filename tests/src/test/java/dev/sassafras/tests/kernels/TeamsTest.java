package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.GpuKernel;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.generator.Inputs;
import java.util.Random;

/** Loops whose trips a team of threads shares. The lengths end within a round, with one, and after several. */
class TeamsTest {
    private static final int[] LENGTHS = {97, 512, 1100};
    private static final int ROWS = 37;

    private static float[] floats(int count) {
        Random random = new Random(count);
        float[] values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat() - 0.5f;
        }
        return values;
    }

    @OnEveryDevice
    void aMatrixTimesAVectorBothWays(Device device) {
        for (int n : LENGTHS) {
            assertSameAsJava(device, on -> {
                float[] a = floats(ROWS * n), v = floats(n), byRows = floats(ROWS);
                double[] byColumns = new double[ROWS];
                on.forEach(ROWS, i -> {
                    for (int k = 0; k < n; k++) {
                        byRows[i] += a[i * n + k] * v[k];
                    }
                });
                on.forEach(ROWS, i -> {
                    double sum = 0;
                    for (int k = n - 1; k >= 0; k--) {
                        sum = Math.fma(a[k * ROWS + i], (double) v[k], sum);
                    }
                    byColumns[i] = sum;
                });
                return new Object[] {byRows, byColumns};
            });
        }
    }

    @OnEveryDevice
    void softmaxAndNormsByRow(Device device) {
        for (int n : LENGTHS) {
            assertSameAsJava(device, on -> {
                float[] in = floats(ROWS * n), out = new float[ROWS * n];
                int[] digests = new int[ROWS];
                on.forEach(ROWS, row -> {
                    float max = Float.NEGATIVE_INFINITY;
                    for (int k = 0; k < n; k++) {
                        max = Math.max(max, in[row * n + k]);
                        digests[row] += Float.floatToRawIntBits(in[row * n + k]);
                    }
                    float sum = 0;
                    for (int k = 0; k < n; k++) {
                        out[row * n + k] = (float) StrictMath.exp(in[row * n + k] - max);
                        sum += out[row * n + k];
                    }
                    for (int k = 0; k < n; k++) {
                        out[row * n + k] /= sum;
                    }
                });
                on.forEach(ROWS, row -> {
                    float max = 0;
                    int peak = -1;
                    for (int k = 0; k < n; k++) {
                        if (out[row * n + k] > max) {
                            max = out[row * n + k];
                            peak = k;
                        }
                    }
                    for (int k = 0; k < n; k++) {
                        out[row * n + k] = (float) StrictMath.exp(out[row * n + k] - max) * peak;
                    }
                });
                return new Object[] {out, digests};
            });
        }
    }

    @OnEveryDevice
    void indicesNeedNotAgreeOnTheirLoops(Device device) {
        int n = 700;
        assertSameAsJava(device, on -> {
            float[] a = floats(ROWS * n), out = new float[ROWS];
            on.forEach(ROWS, i -> {
                if (i % 5 == 4) {
                    return;
                }
                float sum = 0;
                for (int again = 0; again < 1 + i % 3; again++) {
                    if (i % 2 == 0) {
                        for (int k = i; k < i * 19; k++) {
                            sum += a[i * n + k] * again;
                        }
                    } else {
                        for (int k = 1; k < n; k += 3) {
                            sum = sum * 0.5f - a[i * n + k];
                        }
                    }
                }
                out[i] = sum;
            });
            return out;
        });
    }

    @OnEveryDevice
    void aProductWithAnIndexForEachRow(Device device) {
        int n = 130, depth = 70;
        for (int lacking : new int[] {0, 1}) {
            assertSameAsJava(device, on -> {
                float[] a = floats(ROWS * depth - lacking), b = floats(depth * n);
                float[] dots = new float[ROWS * n], updates = new float[ROWS * n];
                return on.outcome(
                        () -> {
                            on.forEach(ROWS, i -> {
                                for (int j = 0; j < n; j++) {
                                    float sum = 0;
                                    for (int k = 0; k < depth; k++) {
                                        sum += a[i * depth + k] * b[k * n + j];
                                    }
                                    dots[i * n + j] = sum;
                                }
                            });
                            on.forEach(ROWS, i -> {
                                for (int k = 0; k < depth; k++) {
                                    for (int j = 0; j < n; j++) {
                                        updates[i * n + j] += a[i * depth + k] * b[k * n + j];
                                    }
                                }
                            });
                        },
                        dots,
                        updates);
            });
        }
    }

    @OnEveryDevice
    void groupsOfBytesWithAScaleEach(Device device) {
        // With a gap between the rows, only some are aligned.
        for (int[] sizes : new int[][] {{101, 0}, {128, 4}, {19, 0}, {19, 1}}) {
            int groups = sizes[0], gap = sizes[1];
            assertSameAsJava(device, on -> {
                Inputs inputs = new Inputs(1);
                byte[] a = inputs.fill(new byte[ROWS * (groups * 32 + gap)]), v = inputs.fill(new byte[groups * 32]);
                float[] scales = floats(ROWS * groups), out = new float[ROWS];
                on.forEach(ROWS, row -> {
                    float sum = 0;
                    for (int group = 0; group < groups; group++) {
                        int dot = 0;
                        for (int k = 0; k < 32; k++) {
                            dot += a[(row * groups + group) * 32 + row * gap + k] * v[group * 32 + k];
                        }
                        sum += dot * scales[row * groups + group];
                    }
                    out[row] = sum;
                });
                return out;
            });
        }
    }

    @OnEveryDevice
    void tripsThatStoreToOnePlaceKeepTheirOrder(Device device) {
        int n = 300;
        for (int step : new int[] {ROWS, 0}) {
            assertSameAsJava(device, on -> {
                float[] a = floats(ROWS * n), shifted = floats(ROWS * n + 1);
                on.forEach(ROWS, i -> {
                    for (int k = 0; k < n; k++) {
                        a[k * step + i] = a[k * step + i] * 0.9f + k;
                    }
                });
                on.forEach(ROWS, i -> {
                    for (int k = 1; k < n; k++) {
                        shifted[i * n + k] += shifted[i * n + k - 1];
                    }
                });
                return new float[][] {a, shifted};
            });
        }
    }

    /** The terms are whole numbers, whose sums no order rounds. */
    @OnEveryDevice
    @GpuKernel(fastMath = true)
    void sumsThatMayBeRegroupedAreSpreadOverTheTeam(Device device) {
        for (int n : new int[] {97, 512, 4096, 9001}) {
            assertSameAsJava(device, on -> {
                float[] a = floats(ROWS * n), sums = new float[ROWS];
                for (int k = 0; k < a.length; k++) {
                    a[k] = Math.round(a[k] * 20);
                }
                long[] rests = new long[ROWS];
                on.forEach(ROWS, i -> {
                    float sum = i;
                    long rest = 5;
                    for (int k = 0; k < n; k++) {
                        sum += a[i * n + k] * a[k];
                        rest -= k + (long) a[i * n + k];
                    }
                    sums[i] = sum;
                    rests[i] = rest;
                });
                return new Object[] {sums, rests};
            });
        }
    }

    @OnEveryDevice
    void theLowestIndexThatFailsIsReported(Device device) {
        int n = 600;
        for (int[] faults : new int[][] {{ROWS * n - 1, -1}, {ROWS * n, 11}, {9 * n, 11}, {13 * n, 11}}) {
            assertSameAsJava(device, on -> {
                float[] a = floats(faults[0]), out = new float[ROWS];
                int refused = faults[1];
                return on.failure(
                        () -> on.forEach(ROWS, i -> {
                            float sum = 0;
                            for (int k = 0; k < n; k++) {
                                sum += a[i * n + k];
                            }
                            if (i == refused) {
                                throw new IllegalStateException("row " + i);
                            }
                            out[i] = sum;
                        }),
                        (Object) out);
            });
        }
    }
}
