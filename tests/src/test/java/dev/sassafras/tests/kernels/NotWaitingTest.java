package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.internal.Measurements;
import dev.sassafras.tests.Kept;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnCompiledDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A launch on kept data that is certain to succeed returns before its kernel ends, and nothing else can tell. */
@SuppressWarnings("try") // Some need their Resident only to be closed.
class NotWaitingTest {
    private static final int SIDE = 32;
    private static final int N = SIDE * SIDE;

    private static final class Field {
        final float[] heat = new float[N];
        final float[] next = new float[N];
        float rate = 0.25f;
        int steps;
    }

    /** Whether a launch that has been made before returns without waiting. */
    private static boolean isQueued(Supplier<LaunchStats> launch) {
        launch.get();
        return ((Measurements) launch.get()).awaitKernel != null;
    }

    private static void assertQueued(boolean expected, String what, Supplier<LaunchStats> launch) {
        assertEquals(expected, isQueued(launch), what);
    }

    @OnCompiledDevices
    void everydayKernelsDoNotWait(Device device) {
        Field field = new Field();
        float[] x = field.heat;
        float[] y = field.next;
        float[] weights = {1, 2, 3};
        float a = field.rate;
        int side = (int) Math.sqrt(x.length);
        int n = x.length;
        try (Resident data = device.keep(field)) {
            assertQueued(true, "axpy", () -> device.forEach(n, i -> y[i] += a * x[i]));
            assertQueued(true, "fields", () -> device.forEach(n, i -> field.next[i] = field.rate * field.heat[i]));
            assertQueued(true, "a counter", () -> device.forEach(1, i -> field.steps++));
            assertQueued(true, "functions", () -> device.forEach(n, i -> y[i] = (float) Math.sqrt(Math.abs(x[i]))));
            assertQueued(true, "exp", () -> device.forEach(n, i -> y[i] = (float) Math.exp(Math.log(x[i]))));
            assertQueued(true, "pow", () -> device.forEach(n, i -> y[i] = (float) Math.tanh(Math.pow(x[i], a))));
            assertQueued(true, "sin", () -> device.forEach(n, i -> y[i] = (float) Math.sin(x[i])));
            assertQueued(
                    true,
                    "a loop",
                    () -> device.forEach(n - 2, i -> {
                        float sum = 0;
                        for (int k = 0; k < weights.length; k++) {
                            sum += weights[k] * x[i + k];
                        }
                        y[i] = sum;
                    }));
            assertQueued(
                    true,
                    "a border",
                    () -> device.forEach(n, i -> {
                        y[i] = i == 0 || i == n - 1 ? x[i] : x[i - 1] + x[i + 1];
                    }));
            assertQueued(
                    true,
                    "a plane",
                    () -> device.forEach(side, side, (column, row) -> {
                        int at = row * side + column;
                        if (column > 0 && row > 0 && column < side - 1 && row < side - 1) {
                            y[at] = x[at - 1] + x[at + 1] + x[at - side] + x[at + side];
                        }
                    }));
        }
    }

    /** The kernel fits its arrays exactly with no excess, and an index fails with an excess of 1. */
    private static void assertProvenExactly(String what, IntFunction<LaunchStats> launch) {
        assertQueued(true, what, () -> launch.apply(0));
        Class<?> thrown = assertThrows(RuntimeException.class, () -> launch.apply(1), what)
                .getClass();
        assertTrue(thrown == ArrayIndexOutOfBoundsException.class || thrown == ArithmeticException.class, what);
    }

    @OnCompiledDevices
    void theProofFollowsClampsChoicesAndComparisons(Device device) {
        int[] x = new int[N];
        int[] y = new int[N];
        int n = x.length;
        int side = (int) Math.sqrt(n);
        try (Resident data = device.keep(x, y)) {
            assertProvenExactly("max", e -> device.forEach(n, i -> y[i] = x[Math.max(i - 1, -e)]));
            assertProvenExactly("min", e -> device.forEach(n, i -> y[i] = x[Math.min(i + 1, n - 1 + e)]));
            assertProvenExactly("a remainder", e -> device.forEach(n, i -> y[i] = x[(i + 1) % (n + e)]));
            assertProvenExactly("a negative one", e -> device.forEach(n, i -> y[i] = x[(i - e) % n]));
            assertProvenExactly("a mask", e -> device.forEach(n, i -> y[i] = x[(x[i] - 1) & (n << e) - 1]));
            assertProvenExactly("a choice", e -> device.forEach(n, i -> y[i] = x[i == 0 ? n - 1 + e : i - 1]));
            assertProvenExactly("its other arm", e -> device.forEach(n, i -> y[i] = x[i < n - 1 + e ? i + 1 : 0]));
            assertProvenExactly("a quotient", e -> device.forEach(n, i -> y[i] = x[i % side * side + i / side + e]));
            assertProvenExactly("a shift", e -> device.forEach(n, i -> y[i] = x[(i >> 1 << 1) + 1 + e]));
            assertProvenExactly("a divisor", e -> device.forEach(n, i -> y[i] = x[i] / (n - i - e)));
            assertProvenExactly(
                    "a window",
                    e -> device.forEach(n, i -> {
                        for (int k = -2; k <= 2; k++) {
                            int at = i + k;
                            y[i] += at >= 0 && at < n + e ? x[at] : 0;
                        }
                    }));
            assertProvenExactly(
                    "a clamped loop",
                    e -> device.forEach(n, i -> {
                        for (int k = Math.min(i + 2, n - 1); k >= Math.max(i - 2, -e); k--) {
                            y[i] += x[k];
                        }
                    }));
            assertProvenExactly(
                    "a triangle",
                    e -> device.forEach(side, i -> {
                        for (int k = 0; k < i + e; k++) {
                            y[i] += x[n - side + 1 + k];
                        }
                    }));
            assertProvenExactly(
                    "a blur",
                    e -> device.forEach(side, side, (column, row) -> {
                        for (int down = row - 1; down <= row + 1; down++) {
                            for (int across = column - 1; across <= column + 1; across++) {
                                if (down < 0 || down >= side || across < -e || across >= side) {
                                    continue;
                                }
                                y[row * side + column] += x[down * side + across];
                            }
                        }
                    }));
        }
    }

    @OnCompiledDevices
    void rowsAreProvenIfTheyAreEquallyLong(Device device) {
        int[][] from = new int[SIDE][SIDE];
        int[][] to = new int[SIDE][SIDE];
        IntFunction<LaunchStats> shift = e -> device.forEach(SIDE, SIDE, (x, y) -> {
            to[y][x] = y > 0 && x + 1 < from[y].length + e ? from[y - 1][x + 1] : 0;
        });
        try (Resident data = device.keep(from, to)) {
            assertProvenExactly("rows", shift);
            from[3] = new int[2];
            data.upload(from);
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> shift.apply(0));
            from[3] = null;
            data.upload(from);
            assertThrows(NullPointerException.class, () -> shift.apply(0));
        }
    }

    @OnCompiledDevices
    void aLaunchWaitsIfAnythingCouldComeOfIt(Device device) {
        int[] values = new int[N];
        int[] unkept = new int[N];
        Object[] references = new Object[N];
        IndexKernel add = i -> values[i]++;
        int many = N * 100_000;
        try (Resident data = device.keep(values, references)) {
            assertQueued(true, "nothing", () -> device.forEach(N, add));
            assertQueued(
                    false,
                    "a timeout",
                    () -> device.withTimeout(Duration.ofMinutes(1)).forEach(N, add));
            assertQueued(false, "the host's array", () -> device.forEach(N, i -> unkept[i] = values[i]));
            assertQueued(false, "a reference", () -> device.forEach(N, i -> references[i] = null));
            assertQueued(false, "an index", () -> device.forEach(N, i -> values[i] = unkept[values[i]]));
            assertQueued(false, "a divisor", () -> device.forEach(N, i -> values[i] = 5 / (values[i] + 1)));
            assertQueued(
                    false,
                    "a long loop",
                    () -> device.forEach(1, i -> {
                        for (int k = 0; k < many && values[0] != 5; k++) {
                            values[1] = values[1] * 3 + k;
                        }
                    }));
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> device.forEach(N + 1, add));
        }
    }

    private static void mix(Launcher on, int[] from, int[] to, int[] taps, int time) {
        on.forEach(N - 2, i -> to[i + 1] = taps[0] * from[i] + taps[1] * from[i + 2] + time);
    }

    @OnCompiledDevices
    void launchesKeepTheirOrderAndTheInputsThatTheyHad(Device device) {
        assertSameAsJava(device, on -> {
            int[][] buffers = {IntStream.range(0, N).toArray(), new int[N]};
            // So large that the copies of a full queue do not fit its memory.
            int[] taps = new int[3000];
            List<Object> seen = new ArrayList<>();
            try (Kept data = on.keep(buffers)) {
                for (int time = 0; time < 900; time++) {
                    int[] to = buffers[1 - time % 2];
                    taps[time % 2] = time < 300 ? time : 3;
                    mix(on, buffers[time % 2], to, taps, time);
                    if (time == 200 || time == 201) {
                        seen.add(on.reduceLong(N, 0, i -> to[i], Long::sum));
                    } else if (time == 800) {
                        data.download(to);
                        seen.add(to.clone());
                        to[5]++;
                        data.upload(to);
                    }
                }
            }
            return List.of(buffers, seen);
        });
    }

    @OnCompiledDevices
    void aParameterIsReadAfterTheKernelThatWritesIt(Device device) {
        assertSameAsJava(device, on -> {
            Field field = new Field();
            try (Kept data = on.keep(field)) {
                for (int step = 0; step < 50; step++) {
                    on.forEach(1, i -> field.rate += 1);
                    on.forEach(N, i -> field.heat[i] += field.rate);
                }
            }
            return field;
        });
    }

    @OnCompiledDevices
    void threadsAndClosingSeeAllEarlierLaunches(String name) {
        int[] shared = new int[N];
        try (Device device = Device.open(name)) {
            device.keep(shared);
            Supplier<Object> work = () -> {
                int[] own = new int[N];
                try (Resident data = device.keep(own)) {
                    for (int step = 0; step < 100; step++) {
                        device.forEach(N, i -> shared[i]++);
                        device.forEach(N, i -> own[i] += i);
                    }
                }
                return own[7];
            };
            List<CompletableFuture<Object>> all =
                    IntStream.range(0, 4).mapToObj(k -> device.async(work)).toList();
            all.forEach(future -> assertEquals(700, future.join()));
            assertTrue(isQueued(() -> device.forEach(N, i -> shared[i] *= 2)));
        }
        assertArrayEquals(IntStream.range(0, N).map(i -> 1600).toArray(), shared);
    }

    @OnCompiledDevices
    void theFiguresAreThoseOfAKernelThatHasEnded(Device device) {
        int[] values = new int[N];
        List<LaunchStats> all = new ArrayList<>();
        try (Resident data = device.keep(values)) {
            for (int step = 0; step < 10; step++) {
                all.add(device.forEach(N, i -> values[i]++));
            }
            for (LaunchStats stats : all) {
                Duration kernel = stats.kernelTime();
                assertTrue(kernel.toNanos() > 0 && kernel.compareTo(stats.totalTime()) <= 0, stats::toString);
            }
        }
    }

    @Test
    void anInterruptEndsTheWaitForAKernelThatIsStuckBehindAnother() throws InterruptedException {
        int[] values = new int[N];
        IndexKernel add = i -> values[i]++;
        long[] spun = new long[N];
        try (Device device = Device.open("cpu");
                Resident data = device.keep(values)) {
            device.forEach(N, add);
            CompletableFuture<LaunchStats> endless = device.async(() -> device.forEach(N, i -> {
                while (spun[i] % 2 == 0) {
                    spun[i] += 2;
                }
            }));
            int launches = 1;
            try {
                // Until the other kernel has taken every core, each of these ends.
                for (boolean isStuck = false; !isStuck; launches++) {
                    Thread.sleep(20);
                    device.forEach(N, add);
                    Thread.currentThread().interrupt();
                    try {
                        data.download();
                    } catch (DeviceException e) {
                        assertTrue(e.getCause() instanceof InterruptedException, e::toString);
                        isStuck = true;
                    }
                    assertTrue(Thread.interrupted());
                }
            } finally {
                endless.cancel(true);
            }
            data.download();
            assertEquals(launches, values[N - 1]);
        }
    }

    @OnCompiledDevices
    void aForgottenUploadAndAnInterruptAreStillRefused(Device device) {
        int[] values = new int[100];
        IndexKernel add = i -> values[i]++;
        try (Resident data = device.keep(values)) {
            assertTrue(isQueued(() -> device.forEach(100, add)));
            Thread.currentThread().interrupt();
            assertThrows(DeviceException.class, () -> device.forEach(100, add));
            assertTrue(Thread.interrupted());
            values[3] = 50;
            assertThrows(DeviceException.class, () -> device.forEach(100, add));
        }
        assertEquals(List.of(2, 50), List.of(values[2], values[3]));
    }
}
