package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.sassafras.Device;
import dev.sassafras.PointKernel;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Kernels that get tiles, places kept in registers, or loops for their recursion, at the edges of each. */
class OptimisedLoopsTest {
    private static float[] noise(int count) {
        Random random = new Random(count);
        float[] values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat();
        }
        return values;
    }

    @OnEveryDevice
    void productsOfSizesThatTilesDoAndDoNotFill(Device device) {
        for (int n : new int[] {7, 128, 139}) {
            assertSameAsJava(device, on -> {
                float[] a = noise(n * n);
                float[] b = noise(n * n + 1);
                float[] c = noise(n * n + 2);
                on.forEach(n, n, (x, y) -> {
                    for (int k = 0; k < n; k++) {
                        c[y * n + x] += a[y * n + k] * b[k * n + x];
                    }
                });
                return c;
            });
        }
    }

    @OnEveryDevice
    void aWindowThatSkipsWhatLiesBeyondTheBorder(Device device) {
        int n = 19, layers = 5;
        for (int lacking : new int[] {0, 1, n + 2}) {
            assertSameAsJava(device, on -> {
                float[] in = noise(layers * n * n - lacking), out = new float[n * n];
                return on.outcome(
                        () -> on.forEach(n * n, i -> {
                            int x = i % n, y = i / n;
                            for (int layer = 0; layer < layers; layer++) {
                                for (int dy = -1; dy <= 1; dy++) {
                                    for (int dx = -1; dx <= 1; dx++) {
                                        if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n) {
                                            out[i] += in[(layer * n + y + dy) * n + x + dx];
                                        }
                                    }
                                }
                            }
                        }),
                        (Object) out);
            });
        }
    }

    private static float[][] rows(int count, int length) {
        float[][] rows = new float[count][];
        Arrays.setAll(rows, row -> Arrays.copyOfRange(noise(length + row), row, length + row));
        return rows;
    }

    private static PointKernel product(float[][] a, float[][] b, float[][] c) {
        return (x, y) -> {
            for (int k = 0; k < b.length; k++) {
                c[y][x] += a[y][k] * b[k][x];
            }
        };
    }

    /** Only the first leaves the rows rectangular. The last three make the product throw. */
    private static final List<Consumer<float[][]>> RESHAPINGS = List.of(
            rows -> {},
            rows -> rows[40] = rows[3],
            rows -> rows[69] = noise(300),
            rows -> rows[20] = noise(255),
            rows -> rows[20] = null,
            rows -> Arrays.setAll(rows, row -> noise(255)));

    @OnEveryDevice
    void productsOfRowsThatAreAndAreNotRectangular(Device device) {
        for (Consumer<float[][]> reshaping : RESHAPINGS) {
            assertSameAsJava(device, on -> {
                float[][] a = rows(16, 70);
                float[][] b = rows(70, 256);
                float[][] c = rows(16, 256);
                reshaping.accept(b);
                return on.outcome(() -> on.forEach(256, 16, product(a, b, c)), (Object) c);
            });
        }
    }

    private static float[][][] cube(int planes, int rows, int length) {
        float[][][] cube = new float[planes][rows][];
        for (int row = 0; row < planes * rows; row++) {
            cube[row / rows][row % rows] = Arrays.copyOfRange(noise(length + row), row, length + row);
        }
        return cube;
    }

    private static PointKernel flow(float[][][] from, float[][][] to) {
        return (x, y) -> {
            for (int z = 1; z < from.length; z++) {
                to[z][y][x] = from[z - 1][y + 1][x] - from[z][y][x + 1] * from[z].length + from[z][y].length;
            }
        };
    }

    @OnEveryDevice
    void cubesThatAreAndAreNotRegular(Device device) {
        List<Consumer<float[][][]>> harmless = List.of(
                cube -> {},
                cube -> cube[2] = cube(1, 11, 70)[0],
                cube -> cube[3] = cube(1, 10, 75)[0],
                cube -> cube[1][4] = noise(71),
                cube -> cube[4] = cube[0],
                cube -> cube[2][3] = cube[0][1],
                cube -> cube[4][9] = null);
        for (Consumer<float[][][]> change : harmless) {
            assertSameAsJava(device, on -> {
                float[][][] from = cube(5, 10, 70), to = cube(5, 9, 69);
                change.accept(from);
                on.forEach(69, 9, flow(from, to));
                return to;
            });
        }
        List<Supplier<float[][][]>> unfit = List.of(
                () -> cube(5, 9, 70),
                () -> cube(5, 10, 69),
                () -> cube(6, 10, 70),
                () -> Arrays.copyOf(cube(4, 10, 70), 5));
        for (Supplier<float[][][]> source : unfit) {
            assertSameAsJava(device, on -> {
                float[][][] from = source.get(), to = cube(5, 9, 69);
                return on.failure(() -> on.forEach(69, 9, flow(from, to)), (Object) to);
            });
        }
    }

    @OnEveryDevice
    void aResidentCubeMayCeaseToBeRegular(Device device) {
        float[][][] from = cube(5, 10, 70), to = cube(5, 9, 69), expected = cube(5, 9, 69);
        try (Resident kept = device.keep((Object) from)) {
            for (int round = 0; round < 2; round++) {
                device.forEach(69, 9, flow(from, to));
                for (int i = 0; i < 69 * 9; i++) {
                    flow(from, expected).run(i % 69, i / 69);
                }
                assertArrayEquals(expected, to);
                from[2] = cube(1, 12, 80)[0];
                kept.upload();
            }
        }
    }

    @OnEveryDevice
    void residentRowsMayCeaseToBeRectangular(Device device) {
        float[][] a = rows(16, 70);
        float[][] b = rows(70, 256);
        float[][] c = rows(16, 256);
        float[][] expected = rows(16, 256);
        try (Resident resident = device.keep(a, b, (Object) c)) {
            for (Consumer<float[][]> reshaping : RESHAPINGS.subList(0, 3)) {
                reshaping.accept(b);
                resident.upload();
                for (int launch = 0; launch < 3; launch++) {
                    device.forEach(256, 16, product(a, b, c));
                    for (int i = 0; i < 256 * 16; i++) {
                        product(a, b, expected).run(i % 256, i / 256);
                    }
                }
                resident.download();
                assertArrayEquals(expected, c);
            }
        }
    }

    @OnEveryDevice
    void aLoopThatAllIndicesShareGivesEachItsOwnSum(Device device) {
        for (int trips : new int[] {31, 32, 97, 97, 64}) {
            assertSameAsJava(device, on -> {
                double[] places = new Random(trips).doubles(trips).toArray();
                float[] weights = noise(2 * trips);
                double[] sums = new double[1000];
                on.forEach(sums.length, i -> {
                    double sum = 0;
                    for (int k = 0; k < trips; k++) {
                        sum += (places[k] - i) * weights[2 * k + 1];
                    }
                    sums[i] = sum;
                });
                return sums;
            });
        }
    }

    @OnEveryDevice
    void theLowestFailingIndexOfATileWins(Device device) {
        assertSameAsJava(device, on -> {
            int[] picks = new int[256 * 16];
            picks[256 * 9 + 3] = -1;
            picks[256 * 8 + 200] = -2;
            picks[256 * 8 + 232] = -3;
            float[] table = noise(4);
            float[] out = new float[picks.length];
            return on.failure(() -> on.forEach(256, 16, (x, y) -> out[y * 256 + x] += table[picks[y * 256 + x]]), out);
        });
    }

    @OnEveryDevice
    void aTileThatGivesUpUpdatesEachElementOnce(Device device) {
        assertSameAsJava(device, on -> {
            int[] counts = new int[1024];
            float[] values = noise(1024);
            on.forEach(1024, i -> {
                float left = i > 0 ? values[i - 1] : 0;
                counts[i] += (int) (100 * left) + 1;
            });
            return counts;
        });
    }

    private static final class Counter {
        byte small;
        int hits;
    }

    @OnEveryDevice
    void aLoopThatNeverStoresLeavesThePlaceToItsOwner(Device device) {
        assertSameAsJava(device, on -> {
            Counter shared = new Counter();
            int[] owners = {5, 5, 5, 5};
            on.forEach(100_000, i -> {
                for (int owner : owners) {
                    if (owner == i) {
                        shared.hits++;
                        shared.small += 100;
                    }
                }
            });
            return shared;
        });
    }

    @OnEveryDevice
    void twoReferencesToOneObjectSeeEachOthersStores(Device device) {
        assertSameAsJava(device, on -> {
            Counter one = new Counter();
            Counter[] counters = {one, one, new Counter(), new Counter()};
            int trips = counters.length;
            on.forEach(2, i -> {
                Counter first = counters[2 * i];
                Counter second = counters[2 * i + 1];
                for (int k = 0; k < trips; k++) {
                    first.hits += second.hits + 1;
                }
            });
            return counters;
        });
    }

    private static float fold(float[] values, int k) {
        if (k == 0) {
            return 1;
        }
        return values[k] < 0.5f ? values[k] - fold(values, k - 1) : fold(values, k - 1) * values[k];
    }

    @OnEveryDevice
    void recursionGoesDeeperThanItsLoopHasFrames(Device device) {
        assertSameAsJava(device, on -> {
            float[] values = noise(300);
            float[] out = new float[300];
            on.forEach(300, i -> out[i] = fold(values, i));
            return out;
        });
    }

    private static int sumOfInverses(int[] divisors, int k) {
        return k == divisors.length ? 0 : sumOfInverses(divisors, k + 1) + 1000 / divisors[k];
    }

    @OnEveryDevice
    void aFailureOnTheWayBackUpNamesItsLine(Device device) {
        assertSameAsJava(device, on -> {
            int[] divisors = {1, 2, 0, 4, 5};
            int[] out = new int[5];
            return on.failure(() -> on.forEach(5, i -> out[i] = sumOfInverses(divisors, i)), out);
        });
    }
}
