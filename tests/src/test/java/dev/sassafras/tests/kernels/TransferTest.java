package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** What moves between host and device, and what must not. */
class TransferTest {
    private static final int N = 1 << 20;
    private static final long ARRAY_BYTES = (long) N * Float.BYTES;
    /** Room for headers and the kernel object. */
    private static final long SLACK = 64 << 10;

    private static final class Model {
        final float[] input = new float[N];
        final float[] output = new float[N];
        final float[] unused = new float[4 * N];
        final Thread owner = Thread.currentThread();
        final Object log = System.out;
        int byKernel;
        volatile int byHost;
    }

    private static void assertAbout(long expected, long actual, String what) {
        assertTrue(
                expected <= actual && actual <= expected + SLACK,
                actual + " bytes were " + what + ", not about " + expected);
    }

    @OnCompiledDevices
    void onlyWhatIsReadGoesUpAndOnlyWhatIsWrittenComesDown(Device device) {
        Model model = new Model();
        Arrays.fill(model.input, 3);
        LaunchStats stats = device.forEach(N, i -> model.output[i] += model.input[i]);

        assertArrayEquals(model.input, model.output);
        assertAbout(2 * ARRAY_BYTES, stats.bytesUploaded(), "uploaded");
        assertAbout(ARRAY_BYTES, stats.bytesDownloaded(), "downloaded");
        assertSame(Thread.currentThread(), model.owner);
        assertSame(System.out, model.log);
        assertTrue(
                stats.kernelTime().compareTo(Duration.ZERO) > 0
                        && stats.totalTime().compareTo(stats.kernelTime()) >= 0,
                stats::toString);
    }

    @OnCompiledDevices
    void anArrayUnderManyNamesMovesOnce(Device device) {
        float[] row = new float[N];
        float[][] rows = {row, row, row, row};
        LaunchStats stats = device.forEach(4, i -> rows[i][i] += i);

        assertArrayEquals(new float[] {0, 1, 2, 3, 0}, Arrays.copyOf(row, 5));
        assertAbout(ARRAY_BYTES, stats.bytesUploaded(), "uploaded");
    }

    /** Their sizes are not multiples of any buffer's. */
    @OnEveryDevice
    void largeArraysArriveWhole(Device device) {
        assertSameAsJava(device, on -> {
            byte[] bytes = new byte[(40 << 20) + 3];
            long[] longs = new Random(1).longs((5 << 20) + 1).toArray();
            new Random(2).nextBytes(bytes);
            on.forEach(bytes.length, i -> {
                bytes[i] += (byte) (i >> 7);
                if (i < longs.length) {
                    longs[i] = longs[i] * 3 + bytes[i];
                }
            });
            return List.of(Arrays.hashCode(bytes), Arrays.hashCode(longs));
        });
    }

    /** Writing back a neighbour that the kernel never stored to would undo some of the host thread's steps. */
    @OnEveryDevice
    void aHostThreadMayWriteTheNeighboursMeanwhile(Device device) {
        Model model = new Model();
        byte[] bytes = new byte[1001];
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Integer> lostSteps = CompletableFuture.supplyAsync(
                () -> {
                    int lost = 0;
                    for (int step = 1; !done.get(); step++) {
                        lost += model.byHost == step - 1 && bytes[501] == (byte) (step - 1) ? 0 : 1;
                        bytes[501] = (byte) step;
                        model.byHost = step;
                    }
                    return lost;
                },
                task -> new Thread(task).start());
        try {
            IntStream.range(0, 200)
                    .forEach(round -> device.forEach(501, i -> {
                        bytes[2 * i]++;
                        if (i == 0) {
                            model.byKernel++;
                        }
                    }));
        } finally {
            done.set(true);
        }
        assertEquals(List.of(0, 200, (byte) 200), List.of(lostSteps.join(), model.byKernel, bytes[500]));
    }
}
