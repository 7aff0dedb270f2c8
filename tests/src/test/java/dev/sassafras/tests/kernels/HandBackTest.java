package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Isolated;

/** Indices that come to something which only the JVM can do. All other tests forbid that. */
@Isolated("sets a system property")
class HandBackTest {
    private static final int N = 100_000;
    private static final String STRICT = "sassafras.strict";
    private static final Logger LOG = Logger.getLogger("dev.sassafras");

    private final List<LogRecord> warnings = new ArrayList<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            warnings.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    private interface Fees {
        int fee(int amount);
    }

    private record Flat(int fee) implements Fees {
        @Override
        public int fee(int amount) {
            return fee;
        }
    }

    private static final class Tally {
        int count;
        Flat last;
    }

    private static final class Flag {
        volatile boolean isSet;
    }

    @BeforeEach
    void allow() {
        System.setProperty(STRICT, "false");
        LOG.addHandler(handler);
        LOG.setUseParentHandlers(false);
    }

    @AfterEach
    void forbid() {
        System.setProperty(STRICT, "true");
        LOG.removeHandler(handler);
        LOG.setUseParentHandlers(true);
    }

    /** Always 7. */
    private static int fromHost() {
        return System.getProperty("no.such.property", "default").length();
    }

    private static long count(LaunchStats stats) {
        return stats.handedBack().values().stream().mapToLong(Long::longValue).sum();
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

    @OnEveryDevice
    void reductionsAndScansGiveTheSameBits(Device device) {
        float sum = device.reduceFloat(N, 0, i -> i == 5 ? fromHost() : 1f / (i + 1), Float::sum);
        assertEquals(device.reduceFloat(N, 0, i -> i == 5 ? 7 : 1f / (i + 1), Float::sum), sum);

        int[] values = {1, 2, 3, 4};
        device.scan(values, (left, right) -> left + right + (right == 4 ? fromHost() - 7 : 0));
        assertArrayEquals(new int[] {1, 3, 6, 10}, values);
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

    @OnCompiledDevices
    void noIndexWaitsForOneThatIsHandedBack(Device device) {
        Flag flag = new Flag();
        LaunchStats stats = device.withTimeout(Duration.ofMinutes(1)).forEach(2, i -> {
            if (i == 0) {
                flag.isSet = fromHost() > 0;
            }
            while (!flag.isSet) {
                Thread.onSpinWait();
            }
        });

        assertEquals(2, count(stats));
    }

    @OnEveryDevice
    void aMonitorThatItHeldIsFreeAgain(Device device) {
        int[] total = {0};
        device.forEach(1000, i -> {
            synchronized (total) {
                total[0] += i % 100 == 0 ? fromHost() : 1;
            }
        });

        assertEquals(990 + 70, total[0]);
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
