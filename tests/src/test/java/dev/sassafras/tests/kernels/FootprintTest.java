package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Large arrays move only as far as the indices touch them, and piece by piece while the kernel runs. */
class FootprintTest {
    private static final String ALWAYS_OVERLAP = "sassafras.test.alwaysOverlap";
    private static final int WIDTH = 257;
    private static final int HEIGHT = 263;
    private static final int N = WIDTH * HEIGHT;

    private static int[] noise(int length) {
        return new Random(length).ints(length).toArray();
    }

    private static List<Integer> digest(int[]... arrays) {
        return Arrays.stream(arrays).map(Arrays::hashCode).toList();
    }

    /** Compares with Java, in one piece and in several, and checks how many whole arrays of N ints went up. */
    private static void check(Device device, int arraysUploaded, Scenario scenario) {
        List<LaunchStats> launches = new ArrayList<>();
        bothWays(device.withListener(launches::add), view -> assertSameAsJava(view, scenario));
        assertEquals(2, launches.size());
        for (LaunchStats stats : launches) {
            assertEquals(arraysUploaded, stats.bytesUploaded() / (4.0 * N), 0.02, stats::toString);
        }
    }

    private static void bothWays(Device device, Consumer<Device> test) {
        test.accept(device);
        System.setProperty(ALWAYS_OVERLAP, "true");
        try {
            test.accept(device);
        } finally {
            System.clearProperty(ALWAYS_OVERLAP);
        }
    }

    @OnCompiledDevices
    void whatIsWhollyOverwrittenDoesNotGoUp(Device device) {
        check(device, 1, on -> {
            int[] in = noise(N);
            int[] transposed = noise(N);
            int[] reversed = noise(N + 100);
            int[] pairs = noise(2 * N);
            int[] triples = noise(3 * N);
            on.forEach(WIDTH, HEIGHT, (x, y) -> {
                int i = y * WIDTH + x;
                transposed[x * HEIGHT + y] = in[i];
                reversed[N + 6 - i] = in[i] > 0 ? 0 : i;
                pairs[2 * i] = x;
                pairs[2 * i + 1] = y;
                for (int k = 0; k < 3; k++) {
                    triples[3 * i + k] = k * i;
                }
            });
            return digest(transposed, reversed, pairs, triples);
        });
    }

    @OnCompiledDevices
    void elementsThatAStoreMayMissKeepTheirValues(Device device) {
        check(device, 9, on -> {
            int[] conditional = noise(N);
            int[] evens = noise(2 * N);
            int[] cutShort = noise(2 * N);
            int[] afterCatch = noise(N);
            int[] masked = noise(N);
            int[] strided = noise(2 * N);
            on.forEach(N, i -> {
                if (i % 1000 != 7) {
                    conditional[i] = i;
                }
                evens[2 * i] = i;
                for (int k = 0; k < 2 && i % 777 != k; k++) {
                    cutShort[2 * i + k] = i;
                }
                try {
                    afterCatch[i] = i / (i % 999);
                } catch (ArithmeticException e) {
                    masked[i + 1 & 0x1ffff] = 1;
                }
                for (int k = 0; k < 2; k += 2) {
                    strided[2 * i + k] = i;
                }
            });
            return digest(conditional, evens, cutShort, afterCatch, masked, strided);
        });
    }

    @OnCompiledDevices
    void onlyTheTouchedPartOfAnArrayMoves(Device device) {
        check(device, 2, on -> {
            int[] in = noise(5 * N);
            int[] out = noise(5 * N);
            on.forEach(N, i -> out[3 * N + i] += in[N + i - 1] - in[N + i + 1]);
            return digest(out);
        });
    }

    private static Object shift(Launcher on, int[] from, int[] to, int[][] others, int distance) {
        return on.outcome(() -> on.forEach(N, i -> to[i] = from[i + distance] + others[0][N + i]), from, to, others);
    }

    @OnCompiledDevices
    void anArrayUnderSeveralNamesGetsAllTheirAccesses(Device device) {
        bothWays(device, view -> {
            assertSameAsJava(view, on -> {
                int[] both = noise(2 * N);
                return shift(on, both, both, new int[][] {noise(2 * N)}, N);
            });
            assertSameAsJava(view, on -> {
                int[] both = noise(2 * N);
                return shift(on, noise(N), both, new int[][] {both}, 0);
            });
        });
    }

    @OnCompiledDevices
    void aStencilReadsAcrossThePiecesEdges(Device device) {
        check(device, 2, on -> {
            int[] in = noise(N);
            int[] out = noise(N);
            on.forEach(WIDTH, HEIGHT, (x, y) -> {
                if (x > 0 && y > 0 && x < WIDTH - 1 && y < HEIGHT - 1) {
                    int i = y * WIDTH + x;
                    out[i] = in[i - WIDTH] + in[i - 1] + in[i + 1] + in[i + WIDTH];
                }
            });
            return digest(out);
        });
    }

    @OnCompiledDevices
    void aFailureInTheLastPieceLeavesTheFirstUnstored(Device device) {
        bothWays(device, view -> {
            for (int missing : new int[] {0, 1}) {
                for (int divisor : new int[] {0, 3}) {
                    assertSameAsJava(view, on -> {
                        int[] in = noise(N - missing);
                        int[] out = noise(N);
                        return on.outcome(
                                () -> on.forEach(N, i -> out[i] += i < N - 5 ? in[i] : in[i] / divisor), in, out);
                    });
                }
            }
        });
    }

    /** Steps that overlap, leave gaps, run backwards, wrap or leave the array. A store's value depends only on its place. */
    private static Object strides(Launcher on, long seed) {
        Random random = new Random(seed);
        int width = 1 + random.nextInt(12);
        int height = 1 + random.nextInt(20);
        int trips = random.nextInt(4);
        int[] steps = {0, 1, 2, trips, width, height, width * trips, width * trips + 1, height * trips, 1 << 31, 3000};
        int[] chosen = random.ints(4, 0, steps.length)
                .map(k -> random.nextInt(4) == 0 ? -steps[k] : steps[k])
                .toArray();
        boolean isDense = random.nextBoolean();
        int perTrip = isDense ? 1 : chosen[0];
        int perColumn = isDense ? trips : chosen[1];
        int perRow = isDense && random.nextBoolean() ? width * trips : chosen[2];
        int distance = chosen[3];
        int base = random.nextInt(8) == 0 ? N - width * height : N / 2;
        int[] in = new int[N];
        Arrays.setAll(in, i -> i * i + (int) seed);
        int[] out = in.clone();
        int[] sums = in.clone();
        try {
            on.forEach(width, height, (x, y) -> {
                for (int k = 0; k < trips; k++) {
                    int place = base + perRow * y + perColumn * x + perTrip * k;
                    out[place] = ~place;
                    sums[y * width + x] += in[place + distance];
                }
            });
        } catch (ArrayIndexOutOfBoundsException e) {
            return List.of(e.getMessage(), !on.isAllOrNothing() || Arrays.equals(in, out) && Arrays.equals(in, sums));
        }
        return digest(out, sums);
    }

    @OnCompiledDevices
    void randomStridesMoveAllThatTheyTouch(Device device) {
        for (long seed : new Random(1).longs(200).toArray()) {
            bothWays(device, view -> assertSameAsJava(view, on -> strides(on, seed)));
            if (seed % 4 == 0) {
                try (Device several = Device.open(device.name() + ",cpu")) {
                    assertSameAsJava(several, on -> strides(on, seed));
                }
            }
        }
    }

    /** The first heap is too small, so the launch is run again. */
    @OnCompiledDevices
    void aRerunStartsFromTheHostsElements(Device device) {
        assertSameAsJava(device, on -> {
            int[] always = noise(N);
            int[] sometimes = noise(N);
            long[][] large = new long[1][];
            on.forEach(N, i -> {
                always[i] += i;
                if (i % 3 == 0) {
                    sometimes[i] += i;
                }
                if (i == N - 1) {
                    large[0] = new long[34 << 20];
                    large[0] = large[0].length > 0 ? null : large[0];
                }
            });
            return digest(always, sometimes);
        });
    }
}
