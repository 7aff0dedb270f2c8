package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.Recording;
import dev.sassafras.Resident;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What becomes of kept data while the JVM runs indices. */
class HandBackKeptTest extends HandingBack {
    private static final List<int[]> IN_STATIC_FIELD = List.of(new int[1]);

    private interface Fees {
        int fee(int amount);
    }

    private record Flat(int fee) {}

    private static final class Tally {
        int count;
        Flat last;
    }

    @OnCompiledDevices
    void dataThatNoIndexCanComeByStaysWhereItIs(Device device) {
        int[] sums = new int[N];
        int[] seen = new int[2];
        try (Resident data = device.keep(sums)) {
            device.forEach(N, i -> sums[i] += 5);
            Arrays.fill(sums, 10);
            device.forEach(2, i -> seen[i] = i == 1 ? fromHost() : 0);
            data.upload(sums);
            device.forEach(N, i -> sums[i]++);
        }

        assertTrue(Arrays.stream(sums).allMatch(sum -> sum == 11));
    }

    @OnCompiledDevices
    void anotherThreadsDataComesDownOnlyIfAnIndexCanComeByIt(Device device) throws Exception {
        int[] own = {0};
        int[] seen = {0, 0};
        // It lets the test look at that array during the hand-back, by a way that no search follows.
        Thread watcher = new Thread(() -> seen[1] = own[0]);
        Fees watching = (Fees) Proxy.newProxyInstance(
                Fees.class.getClassLoader(), new Class<?>[] {Fees.class}, (self, method, arguments) -> {
                    watcher.start();
                    watcher.join();
                    return IN_STATIC_FIELD.get(0)[0]++;
                });
        int[] named = IN_STATIC_FIELD.get(0);
        named[0] = 0;
        List<Resident> kept = CompletableFuture.supplyAsync(() -> List.of(device.keep(own), device.keep(named)))
                .get();
        device.forEach(1, i -> own[0] = named[0] = 5);

        device.forEach(1, i -> seen[0] = watching.fee(i));
        device.forEach(1, i -> named[0] *= 2);
        kept.forEach(Resident::close);

        assertEquals(List.of(5, 0, 5, 12), List.of(seen[0], seen[1], own[0], named[0]));
    }

    @OnEveryDevice
    void keptDataIsCurrentOnBothSides(Device device) {
        int[] values = new int[N];
        int[] onlyForTheHost = {0};
        try (Resident data = device.keep(values, onlyForTheHost)) {
            device.forEach(N, i -> values[i] = i);
            device.forEach(1, i -> onlyForTheHost[0] = 100);
            device.forEach(N, i -> {
                values[i] *= 2;
                if (i == 300) {
                    values[i] += fromHost() + onlyForTheHost[0]++;
                }
            });
            device.forEach(N, i -> values[i] += onlyForTheHost[0]);
            data.download();
        }

        assertEquals(2 * 299 + 101, values[299]);
        assertEquals(2 * 300 + 107 + 101, values[300]);
    }

    @OnCompiledDevices
    void aResetThatIsNotYetUploadedSurvivesAHandBackAndSoDoesOtherWork(Device device) {
        for (int size : new int[] {1, N}) {
            int[] sums = new int[size];
            int[] totals = new int[size];
            Tally reset = new Tally();
            Tally left = new Tally();
            int[] seen = {0};
            try (Resident data = device.keep(sums, totals, reset, left)) {
                device.forEach(size, i -> totals[i] = sums[i] += 5);
                device.forEach(1, i -> {
                    reset.count = left.count = 5;
                    reset.last = left.last = new Flat(5);
                });
                Arrays.fill(sums, 0);
                reset.count = 0;
                reset.last = null;
                device.forEach(2, i -> {
                    if (i == 1) {
                        seen[0] = fromHost() + totals[0] + left.count;
                    }
                });
                data.upload(sums, reset);
                device.forEach(size, i -> totals[i] += ++sums[i]);
                device.forEach(1, i -> reset.count += reset.last == null ? 1 : 100);
            }

            assertEquals(
                    List.of(17, 1, 6, 1, 5, new Flat(5)),
                    List.of(seen[0], sums[size - 1], totals[size - 1], reset.count, left.count, left.last));
        }
    }

    @OnCompiledDevices
    void anIndexOnTheJvmCannotWaitForTheKeptDataOfItsOwnLaunch(Device device) {
        int[] values = new int[N];
        try (Resident data = device.keep(values)) {
            for (Runnable use : List.<Runnable>of(data::download, () -> device.forEach(N, i -> values[i]++))) {
                Fees fees = (Fees) Proxy.newProxyInstance(
                        Fees.class.getClassLoader(), new Class<?>[] {Fees.class}, (proxy, method, arguments) -> {
                            use.run();
                            return 0;
                        });

                DeviceException refusal =
                        assertThrows(DeviceException.class, () -> device.forEach(1, i -> values[i] = fees.fee(i)));

                assertTrue(refusal.getMessage().contains("cannot launch on kept data"), refusal.getMessage());
            }
            device.forEach(N, i -> values[i] += i);
        }

        assertArrayEquals(IntStream.range(0, N).toArray(), values);
    }

    @OnCompiledDevices
    void aReplayHandsBackBetweenItsChains(Device device) {
        int[] counts = new int[64], chosen = {-1};
        IndexKernel counting = i -> counts[i]++;
        try (Resident data = device.keep(counts);
                Recording recording = device.record()) {
            recording.forEach(64, counting);
            recording.forEach(64, i -> counts[i] *= i == chosen[0] ? fromHost() : 1);
            recording.forEach(64, counting);
            assertEquals(0, count(recording.replay()) + count(recording.replay()));
            chosen[0] = 3;
            assertEquals(1, count(recording.replay()));
            data.download();
        }
        assertEquals(List.of(6, 36), List.of(counts[2], counts[3]));
    }
}
