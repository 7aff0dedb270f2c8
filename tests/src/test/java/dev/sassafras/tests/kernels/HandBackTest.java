package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.LaunchStats;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.FreshClasses;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** Indices that come to something which only the JVM can do. */
class HandBackTest extends HandingBack {
    private interface Fees {
        int fee(int amount);
    }

    private record Flat(int fee) implements Fees {
        @Override
        public int fee(int amount) {
            return fee;
        }
    }

    private static int setting;

    private static final class LateReader {
        static final int SEEN = setting;
    }

    static final class OutOfTurn implements Consumer<Device> {
        @Override
        public void accept(Device device) {
            int[] seen = new int[2];
            for (long handedBack : new long[] {1, 0}) {
                LaunchStats stats = device.forEach(1, i -> {
                    setting += 21;
                    seen[setting / 42] = LateReader.SEEN;
                });
                assertEquals(handedBack, stats.handedBack().size());
            }
            assertArrayEquals(new int[] {21, 21}, seen);
        }
    }

    @OnCompiledDevices
    void anInitialiserThatMustFollowTheKernelsUseOfAFieldRunsInItsTurnOnTheJvm(Device device) {
        FreshClasses.run(OutOfTurn.class, device);
    }

    @OnCompiledDevices
    void eachIndexTakesEffectOnceAndOnlyThoseThatMustRunOnTheJvm(Device device) {
        int[] visits = new int[N];
        int[] values = new int[N];
        AtomicInteger started = new AtomicInteger();
        for (int round = 1; round <= 3; round++) {
            int every = round == 3 ? Integer.MAX_VALUE : 1000;
            LaunchStats stats = device.forEach(N, i -> {
                visits[i]++;
                started.incrementAndGet();
                values[i] = i % every == 1 && every < N ? fromHost() + Gpu.threadId() : Gpu.isOnDevice() ? -1 : -2;
            });

            assertEquals(round == 3 ? 0 : N / every, count(stats), stats::toString);
            assertArrayEquals(
                    IntStream.range(0, N)
                            .map(i -> i % every == 1 && every < N ? 7 + i : -1)
                            .toArray(),
                    values);
            assertEquals(round * N, started.get());
        }

        assertTrue(Arrays.stream(visits).allMatch(count -> count == 3));
        assertEquals(1, warnings.size());
        Throwable cause = warnings.get(0).getThrown();
        assertTrue(cause.getMessage().contains("getProperty"), cause::getMessage);
        assertEquals("fromHost", cause.getStackTrace()[0].getMethodName());
    }

    @OnEveryDevice
    void anArrayThatEveryIndexStoresToKeepsWhatTheJvmsIndicesRead(Device device) {
        assertSameAsJava(device, on -> {
            int[] values = IntStream.range(0, N).toArray();
            on.forEach(400, N / 400, (x, y) -> {
                int i = y * 400 + x;
                if (i == 77_777) {
                    values[i] += fromHost();
                } else {
                    values[i] = -i;
                }
            });
            return values;
        });
    }

    @OnEveryDevice
    void resultsKeepTheirPlaces(Device device) {
        assertSameAsJava(device, on -> {
            ArrayList<Flat> items =
                    new ArrayList<>(IntStream.range(0, N).mapToObj(Flat::new).toList());
            return List.of(
                    on.map(items, item -> new Flat(item.fee % 999 == 0 ? fromHost() : -item.fee)),
                    on.map(N, i -> i % 2 == 0 ? "host " + fromHost() : "device " + i));
        });
    }

    @OnCompiledDevices
    void indicesThatHaveStoredNothingCostNoSecondRun(Device device) {
        int[] values = new int[N];
        for (int round = 0; round < 2; round++) {
            Mechanism.TRACELESS_TRAPS.takeFired();
            device.forEach(N, i -> {
                if (i % 1000 == 0) {
                    Logger.getLogger("quiet").fine("row " + i + " of " + Arrays.toString(new int[] {i, N}));
                }
                values[i]++;
            });
            assertTrue(Mechanism.TRACELESS_TRAPS.takeFired());

            device.forEach(N, i -> {
                for (int step = 0; step < 2 + values[0] / N; step++) {
                    values[i] += step == 1 && i % 1000 == 0 ? fromHost() - 6 : 1;
                }
            });
            assertFalse(Mechanism.TRACELESS_TRAPS.takeFired());
        }

        assertTrue(Arrays.stream(values).allMatch(value -> value == 6));
    }

    @OnEveryDevice
    void eachIndexInheritsFromTheLaunchingThread(Device device) {
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        user.set("first");

        List<String> seen = device.map(200, i -> {
            String inherited = i % 2 == 0 ? user.get() : "first";
            user.set("second");
            return inherited;
        });

        assertEquals(Collections.nCopies(200, "first"), seen);
        assertEquals("first", user.get());
        user.remove();
    }

    @OnCompiledDevices
    void aFailureOnTheDeviceLeavesOnlyTheLowerIndicesOfTheJvm(Device device) {
        for (boolean throwsToo : new boolean[] {false, true}) {
            int[] values = new int[N];
            RuntimeException thrown = assertThrows(
                    RuntimeException.class,
                    () -> device.forEach(N, i -> {
                        values[i] = i == 40 || i == 900 ? fromHost() : 1;
                        if (i == 700 || i == 40 && throwsToo) {
                            throw new IllegalStateException("row " + i);
                        }
                    }));

            assertEquals(throwsToo ? "row 40" : "row 700", thrown.getMessage());
            assertEquals(7, values[40]);
            assertEquals(7, Arrays.stream(values).sum());
        }
    }

    @OnEveryDevice
    void aClassThatHasNoCodeRunsOnTheJvm(Device device) {
        Fees proxy = (Fees) Proxy.newProxyInstance(
                Fees.class.getClassLoader(), new Class<?>[] {Fees.class}, (self, method, arguments) -> arguments[0]);
        assertSameAsJava(device, on -> on.map(List.of(new Flat(3), proxy), fees -> fees.fee(5)));
    }

    @OnCompiledDevices
    void aListOfDevicesRunsEachIndexOnce(Device device) {
        int[] visits = new int[N];
        try (Device both = Device.open(device.name().equals("cpu") ? "cpu,cpu" : device.name() + ",cpu")) {
            for (int round = 0; round < 4; round++) {
                assertEquals(1, count(both.forEach(N, i -> visits[i] += i == N - 1 ? fromHost() - 6 : 1)));
            }
        }

        assertTrue(Arrays.stream(visits).allMatch(count -> count == 4));
    }

    @OnCompiledDevices
    void aGridOrAStrictLaunchFailsAndStoresNothing(Device device) {
        int[] values = new int[64];
        assertThrows(
                DeviceException.class,
                () -> device.launch(
                        Grid.blocks(1).threads(64),
                        () -> values[Gpu.threadId()] = Gpu.threadId() == 3 ? fromHost() : 1));
        System.setProperty(STRICT, "true");
        assertThrows(DeviceException.class, () -> device.forEach(64, i -> values[i] = i == 3 ? fromHost() : 1));

        assertArrayEquals(new int[64], values);
    }
}
