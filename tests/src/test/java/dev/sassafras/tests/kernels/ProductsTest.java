package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.generator.Inputs;
import java.util.Random;

/** Loops whose tiles a whole block owns. The sizes take each size of tile, with edges that it does not fill. */
class ProductsTest {
    /** Columns, rows and trips. */
    private static final int[][] SIZES = {{131, 140, 75}, {70, 66, 64}, {33, 40, 37}};

    private static float[] floats(int count) {
        Random random = new Random(count);
        float[] values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat() - 0.5f;
        }
        return values;
    }

    private static double[] doubles(int count, double scale) {
        return new Random(count).doubles(count, -scale, scale).toArray();
    }

    private static double[][] rows(int count, int length) {
        double[][] rows = new double[count][];
        for (int row = 0; row < count; row++) {
            rows[row] = new Random(row + length).doubles(length, -1, 1).toArray();
        }
        return rows;
    }

    @OnEveryDevice
    void aPlainProductAndOneByATranspose(Device device) {
        for (int[] size : SIZES) {
            int n = size[0], m = size[1], depth = size[2];
            assertSameAsJava(device, on -> {
                float[] a = floats(m * depth), b = floats(depth * n);
                float[] plain = new float[m * n], turned = new float[m * n];
                on.forEach(n, m, (x, y) -> {
                    float sum = 0;
                    for (int k = 0; k < depth; k++) {
                        sum += a[y * depth + k] * b[k * n + x];
                    }
                    plain[y * n + x] = sum;
                });
                on.forEach(n, m, (x, y) -> {
                    float sum = b[x];
                    for (int k = depth - 1; k >= 0; k--) {
                        sum = Math.fma(a[y * depth + k], b[x * depth + k], sum);
                    }
                    if (sum > 0) {
                        turned[y * n + x] = (float) StrictMath.tanh(sum);
                    }
                });
                return new float[][] {plain, turned};
            });
        }
    }

    @OnEveryDevice
    void fusedDoublesKeepTheirBitsDownToSubnormals(Device device) {
        for (double scale : new double[] {1, 0x1p-520, 0x1p511}) {
            int n = 135, m = 129, depth = scale == 1 ? 83 : 84;
            assertSameAsJava(device, on -> {
                double[] a = doubles(m * depth, scale), b = doubles(depth * n, scale), c = doubles(m * n, 0x1p-1040);
                on.forEach(n, m, (x, y) -> {
                    for (int k = 0; k < depth; k++) {
                        c[y * n + x] = Math.fma(a[y * depth + k], b[k * n + x], c[y * n + x]);
                    }
                });
                return c;
            });
        }
    }

    @OnEveryDevice
    void bytesAtAnyAlignment(Device device) {
        for (int depth : new int[] {400, 136, 71, 40}) {
            int n = 130, m = 133;
            assertSameAsJava(device, on -> {
                Inputs inputs = new Inputs(depth);
                byte[] a = inputs.fill(new byte[m * depth]), b = inputs.fill(new byte[depth * n]);
                int[] turned = new int[m * n], plain = new int[m * n];
                on.forEach(n, m, (x, y) -> {
                    int sum = Integer.MAX_VALUE;
                    for (int k = 0; k < depth; k++) {
                        sum += a[y * depth + k] * b[x * depth + k];
                    }
                    turned[y * n + x] = sum;
                });
                on.forEach(n, m, (x, y) -> {
                    for (int k = 0; k < Math.min(depth, y + 35); k++) {
                        plain[y * n + x] += a[y * depth + k] * b[k * n + x];
                    }
                });
                return new int[][] {turned, plain};
            });
        }
    }

    @OnEveryDevice
    void triangles(Device device) {
        for (int n : new int[] {45, 261}) {
            assertSameAsJava(device, on -> {
                float[] a = floats(n * n), b = floats(n * n + 1);
                float[] lower = new float[n * n], between = new float[n * n], half = floats(n * n + 2);
                on.forEach(n, n, (x, y) -> {
                    float sum = -0f;
                    for (int k = 0; k <= Math.min(y + 20, n - 1); k++) {
                        sum += a[y * n + k] * b[k * n + x];
                    }
                    lower[y * n + x] = sum;
                });
                on.forEach(n, n, (x, y) -> {
                    for (int k = x / 4; k <= y; k++) {
                        between[y * n + x] += a[y * n + k] * b[k * n + x];
                    }
                });
                on.forEach(n, n, (x, y) -> {
                    if (x > y) {
                        return;
                    }
                    half[y * n + x] *= 0.3f;
                    for (int k = 0; k < n; k++) {
                        half[y * n + x] += 1.5f * a[y * n + k] * b[x * n + k] + 1.5f * b[y * n + k] * a[x * n + k];
                    }
                });
                return new float[][] {lower, between, half};
            });
        }
    }

    @OnEveryDevice
    void flatAndBatchedIndices(Device device) {
        for (int[] size : SIZES) {
            int n = size[0], m = size[1], depth = size[2];
            assertSameAsJava(device, on -> {
                float[] a = floats(3 * m * depth), b = floats(3 * depth * n);
                float[] flat = new float[m * n], batch = new float[3 * m * n], stacked = new float[3 * m * n];
                on.forEach(m * n - 5, i -> {
                    int row = i / n, column = i - row * n;
                    for (int k = 0; k < depth; k++) {
                        flat[i] += a[row * depth + k] * b[k * n + column];
                    }
                });
                on.forEach(batch.length - 7, i -> {
                    int matrix = i / (m * n), row = i / n % m, column = i % n;
                    for (int k = 0; k < depth; k++) {
                        batch[i] += a[(matrix * m + row) * depth + k] * b[(matrix * depth + k) * n + column];
                    }
                });
                on.forEach(n, 3 * m, (x, y) -> {
                    for (int k = 0; k < depth; k++) {
                        stacked[y * n + x] += a[y * depth + k] * b[(y / m * depth + k) * n + x];
                    }
                });
                return new float[][] {flat, batch, stacked};
            });
        }
    }

    @OnEveryDevice
    void arraysOfRowsAndOtherRecurrences(Device device) {
        for (int[] size : SIZES) {
            int n = size[0], m = size[1], depth = size[2];
            assertSameAsJava(device, on -> {
                double[][] a = rows(m, depth), b = rows(depth, n), c = rows(m, n);
                int[] nearest = new int[m * n];
                on.forEach(n, m, (x, y) -> {
                    int best = -1;
                    for (int k = 0; k < depth; k++) {
                        double way = a[y][k] + b[k][x];
                        if (way < c[y][x]) {
                            best = k;
                        }
                    }
                    nearest[y * n + x] = best;
                });
                on.forEach(n, m, (x, y) -> {
                    for (int k = 0; k < depth; k++) {
                        double gap = a[y][k] - b[k][x];
                        c[y][x] += gap * gap;
                    }
                });
                return new Object[] {nearest, c};
            });
        }
    }

    private record Matrix(int rows, int columns, float[] elements) {
        Matrix(int rows, int columns) {
            this(rows, columns, floats(rows * columns));
        }

        int index(int row, int column) {
            assert row >= 0 && row <= rows;
            if (row >= rows || column < 0 || column >= columns) {
                throw new IndexOutOfBoundsException("(" + row + ", " + column + ")");
            }
            return row * columns + column;
        }
    }

    @OnEveryDevice
    void aClassThatChecksItsArguments(Device device) {
        for (int[] lacking : new int[][] {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
            int n = 131, depth = 70;
            assertSameAsJava(device, on -> {
                Matrix a = new Matrix(n - lacking[0], depth), b = new Matrix(depth - lacking[1], n);
                Matrix c = new Matrix(n, n - lacking[2]);
                return on.outcome(
                        () -> on.forEach(n, n, (x, y) -> {
                            float sum = 0;
                            for (int k = 0; k < a.columns; k++) {
                                sum += a.elements[a.index(y, k)] * b.elements[b.index(k, x)];
                            }
                            c.elements[c.index(y, x)] = sum;
                        }),
                        (Object) c.elements);
            });
        }
    }

    @OnEveryDevice
    void onlyTheIndicesThatComeToTheLoopCanFailInIt(Device device) {
        int n = 140, depth = 70;
        for (int used : new int[] {0, 100, 101}) {
            for (float[] a : new float[][] {floats(100 * depth), null}) {
                assertSameAsJava(device, on -> {
                    float[] b = floats(depth * n), c = new float[n * n];
                    return on.outcome(
                            () -> on.forEach(n, n, (x, y) -> {
                                if (y < used) {
                                    for (int k = 0; k < depth; k++) {
                                        c[y * n + x] += a[y * depth + k] * b[k * n + x];
                                    }
                                }
                            }),
                            (Object) c);
                });
            }
        }
    }
}
