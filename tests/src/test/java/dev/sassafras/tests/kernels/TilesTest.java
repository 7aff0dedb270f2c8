package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Random;

/** Tiles that leave the borders of the data to the body, lie across the rows of a line, or load for several trips. */
class TilesTest {
    private static final int[][] SIZES = {{1, 40}, {7, 33}, {64, 64}, {131, 37}};

    private static int[] ints(int count) {
        return new Random(count).ints(count, -1000, 1000).toArray();
    }

    @OnEveryDevice
    void windowsOfAFixedAndOfAGivenRadius(Device device) {
        for (int[] size : SIZES) {
            int w = size[0], h = size[1], radius = w % 3 + 1;
            assertSameAsJava(device, on -> {
                int[] in = ints(w * h), maxima = new int[w * h], sums = new int[w * h];
                on.forEach(w, h, (x, y) -> {
                    for (int row = y - 2; row <= y + 2; row++) {
                        for (int column = x - 1; column < x + 2; column++) {
                            if (row >= 0 && row < h && column >= 0 && column < w) {
                                maxima[y * w + x] = Math.max(maxima[y * w + x], in[row * w + column]);
                            }
                        }
                    }
                });
                on.forEach(w, h, (x, y) -> {
                    int sum = 0;
                    for (int dy = -radius; dy <= radius; dy++) {
                        for (int dx = -radius; dx <= radius; dx++) {
                            if (y + dy >= 0 && y + dy < h && x + dx >= 0 && x + dx < w) {
                                sum = 3 * sum + in[(y + dy) * w + x + dx];
                            }
                        }
                    }
                    sums[y * w + x] = sum;
                });
                return new int[][] {maxima, sums};
            });
        }
    }

    @OnEveryDevice
    void aWindowWhoseEndWrapsHasNoTrips(Device device) {
        assertSameAsJava(device, on -> {
            int[] in = ints(8), out = new int[300];
            int first = Integer.MAX_VALUE - in.length * 20;
            on.forEach(out.length, i -> {
                int sum = 0;
                for (int k = first + i; k < first + i + 4; k++) {
                    sum += in[k & 7];
                }
                out[i] = sum;
            });
            return out;
        });
    }

    @OnEveryDevice
    void whatAllIndicesReadAlikeAtAnyAlignment(Device device) {
        for (int first = 0; first < 5; first++) {
            int start = first, count = 40 + first;
            assertSameAsJava(device, on -> {
                int[] places = ints(300), out = new int[300];
                long[] masses = new Random(1).longs(count).toArray();
                on.forEach(out.length, i -> {
                    long sum = 0;
                    for (int k = start; k < count; k++) {
                        sum = 3 * sum + (places[k] - i) * masses[k];
                    }
                    out[i] = Long.hashCode(sum);
                });
                return out;
            });
        }
    }

    @OnEveryDevice
    void neighboursOnATorus(Device device) {
        for (int[] size : SIZES) {
            for (int period : new int[] {size[0], size[0] / 2 + 1, -size[0]}) {
                int w = size[0], h = size[1];
                assertSameAsJava(device, on -> {
                    int[] in = ints(w * h + 2 * w), out = new int[w * h];
                    on.forEach(w, h, (x, y) -> {
                        int above = in[(y + h - 1) % h * w + (x + 1) % period + w];
                        out[y * w + x] = above - in[(y + 1) % h * w + (x - 1 + period) % period + w];
                    });
                    return out;
                });
            }
        }
    }

    @OnEveryDevice
    void aLineThatIsSplitIntoImages(Device device) {
        for (int[] size : SIZES) {
            int w = size[0], h = size[1], channels = 3, count = w * h * 9 - 5;
            assertSameAsJava(device, on -> {
                int[] in = ints(w * h * 9), weights = ints(9 * channels * 9);
                int[] filtered = new int[count], flowed = new int[count];
                on.forEach(count, i -> {
                    int x = i % w, y = i / w % h, filter = i / (w * h), sum = filter;
                    for (int c = 0; c < channels; c++) {
                        for (int dy = -1; dy <= 1; dy++) {
                            for (int dx = -1; dx <= 1; dx++) {
                                if (y + dy >= 0 && y + dy < h && x + dx >= 0 && x + dx < w) {
                                    sum += in[(c * h + y + dy) * w + x + dx]
                                            * weights[((filter * channels + c) * 3 + dy + 1) * 3 + dx + 1];
                                }
                            }
                        }
                    }
                    filtered[i] = sum;
                });
                on.forEach(count, i -> {
                    int x = i % w, y = i / w % h, z = i / (w * h);
                    if (x > 0 && y > 0 && z > 0 && x < w - 1 && y < h - 1 && z < 8) {
                        flowed[i] = in[i - 1]
                                + 2 * in[i + 1]
                                + 3 * in[i - w]
                                + 4 * in[i + w]
                                - in[i - w * h] * in[i + w * h];
                    }
                });
                return new int[][] {filtered, flowed};
            });
        }
    }

    @OnEveryDevice
    void aSplitLineReportsItsLowestFailure(Device device) {
        for (int[] fault : new int[][] {{40, 1000}, {-40, 1000}, {0, 4000}, {40, 0}}) {
            int w = fault[0];
            assertSameAsJava(device, on -> {
                int[] in = ints(fault[1]), out = new int[4000];
                return on.failure(
                        () -> on.forEach(out.length, i -> {
                            int x = i % w, y = i / w, sum = y;
                            if (x > 2) {
                                sum += in[y * w + x - 3];
                            }
                            out[i] = sum;
                        }),
                        (Object) out);
            });
        }
    }
}
