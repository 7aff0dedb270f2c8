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
import dev.sassafras.Resident;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.tests.FreshClasses;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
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

    private static final List<int[]> IN_STATIC_FIELD = List.of(new int[1]);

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

    @OnEveryDevice
    void reductionsAndScansGiveTheSameBits(Device device) {
        float sum = device.reduceFloat(N, 0, i -> i == 5 ? fromHost() : 1f / (i + 1), Float::sum);
        assertEquals(device.reduceFloat(N, 0, i -> i == 5 ? 7 : 1f / (i + 1), Float::sum), sum);

        int[] values = {1, 2, 3, 4};
        device.scan(values, (left, right) -> left + right + (right == 4 ? fromHost() - 7 : 0));
        assertArrayEquals(new int[] {1, 3, 6, 10}, values);
    }

    @OnCompiledDevices
    void aReductionHandsBackOnlyTheStretchesThatNeedTheJvm(Device device) {
        for (int size : new int[] {3, 1000, 3_000_001}) {
            int[] visits = new int[size];
            List<LaunchStats> launches = new ArrayList<>();
            Device heard = device.withListener(launches::add);

            double sum = heard.reduceDouble(
                    size, 0, i -> (i % 100_000 == 2 ? fromHost() : 7.0) / (i + ++visits[i]), Double::sum);
            Flat greatest = heard.reduce(
                    size,
                    new Flat(0),
                    i -> new Flat(i == 1 ? fromHost() * size : i),
                    (left, right) -> left.fee > right.fee ? left : right);
            ArrayList<Integer> rare = heard.collect(
                    size,
                    ArrayList<Integer>::new,
                    (list, i) -> {
                        if (i % 999 == 1) {
                            list.add(i == 1 ? fromHost() : i);
                        }
                    },
                    ArrayList::addAll);

            assertEquals(device.reduceDouble(size, 0, i -> 7.0 / (i + 1), Double::sum), sum);
            assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
            assertEquals(new Flat(7 * size), greatest);
            assertEquals(
                    IntStream.range(0, size)
                            .filter(i -> i % 999 == 1)
                            .mapToObj(i -> i == 1 ? 7 : i)
                            .toList(),
                    rare);
            assertEquals(
                    size > N ? List.of(30 * 64L, 64L, 64L) : List.of(1L, 1L, 1L),
                    launches.stream().map(HandBackTest::count).toList());
        }
    }

    @OnCompiledDevices
    void aCombinerThatNeedsTheJvmHandsBackAll(Device device) {
        List<LaunchStats> launches = new ArrayList<>();
        int[] visits = new int[N];

        int sum = device.withListener(launches::add)
                .reduceInt(N, 0, i -> ++visits[i], (left, right) -> left + right + (left > N / 2 ? fromHost() : 0));

        assertEquals(N + 7, sum);
        assertEquals(N, Arrays.stream(visits).sum());
        assertEquals(N, count(launches.get(0)));
    }

    @OnEveryDevice
    void theLowestFailingTermWinsOnEitherSide(Device device) {
        for (int onJvm : new int[] {40, 90_000}) {
            RuntimeException thrown = assertThrows(
                    IllegalStateException.class,
                    () -> device.reduceInt(
                            N,
                            0,
                            i -> {
                                if (i == 700 || i == onJvm && fromHost() > 0) {
                                    throw new IllegalStateException("term " + i);
                                }
                                return i;
                            },
                            Integer::sum));

            assertEquals("term " + Math.min(onJvm, 700), thrown.getMessage());
        }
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

    @OnCompiledDevices
    void aFewIndicesWarmACacheForTheOthers(Device device) {
        ConcurrentHashMap<Integer, Flat> cache = new ConcurrentHashMap<>();
        List<LaunchStats> launches = new ArrayList<>();
        int[] visits = new int[N];

        List<Integer> fees = device.withListener(launches::add).map(N, i -> {
            visits[i]++;
            return i + cache.computeIfAbsent(i % 20, key -> new Flat(key * fromHost())).fee;
        });

        assertEquals(IntStream.range(0, N).mapToObj(i -> i + i % 20 * 7).toList(), fees);
        assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
        assertTrue(count(launches.get(0)) < N / 100, launches::toString);
    }

    @OnCompiledDevices
    void anIndexThatHasWarmedInVainDoesNotRunAgainAndItsFailureCounts(Device device) {
        int[] visits = new int[N];
        assertEquals(N, count(device.forEach(N, i -> visits[i] += visits[i] < 9 ? fromHost() : 0)));
        assertTrue(Arrays.stream(visits).allMatch(count -> count == 7));

        RuntimeException thrown = assertThrows(
                IllegalStateException.class,
                () -> device.forEach(N, i -> {
                    if (i % 2 == 1 && fromHost() <= i) {
                        throw new IllegalStateException("row " + i);
                    }
                    visits[i]++;
                }));

        assertEquals("row 7", thrown.getMessage());
        assertEquals(
                List.of(8, 8, 7, 8, 7),
                IntStream.of(0, 5, 7, N - 2, N - 1).mapToObj(i -> visits[i]).toList());
    }

    @OnCompiledDevices
    void aVolatileThatNobodyWaitsForLeavesTheOthersOnTheDevice(Device device) {
        Flag flag = new Flag();
        int[] values = new int[N];

        LaunchStats stats = device.forEach(N, i -> values[i] = !flag.isSet && i == 9 ? fromHost() : 1);

        assertEquals(1, count(stats));
        assertEquals(N + 6, Arrays.stream(values).sum());
    }

    @OnCompiledDevices
    void anIndexMayEnterAMonitorThatTheLaunchingThreadHolds(Device device) {
        int[] total = {0};
        synchronized (total) {
            device.withTimeout(Duration.ofMinutes(1)).forEach(100, i -> {
                int amount = i == 50 ? fromHost() : 1;
                synchronized (total) {
                    total[0] += amount;
                }
            });
        }

        assertEquals(106, total[0]);
    }

    @OnCompiledDevices
    void indicesMayTakeTheLaunchingThreadsLocksAfterTheyHaveLeftTheDevice(Device device) {
        ReentrantLock lock = new ReentrantLock();
        int[] totals = {0, 0};
        synchronized (totals) {
            device.forEach(N, i -> {
                if (i % 2 == 0 && fromHost() > 0) {
                    synchronized (totals) {
                        totals[0]++;
                    }
                }
            });
        }
        lock.lock();
        device.forEach(N, i -> {
            if (i % 2 == 0 && fromHost() > 0) {
                lock.lock();
                totals[1]++;
                lock.unlock();
            }
        });
        lock.unlock();

        assertArrayEquals(new int[] {N / 2, N / 2}, totals);
    }

    @OnEveryDevice
    void aWaitForALockThatCouldNotBeSeenIsReported(Device device) {
        ReentrantLock lock = new ReentrantLock();
        // No search goes through a thread.
        class Holder extends Thread {
            final ReentrantLock held = lock;
        }
        Holder holder = new Holder();
        Fees locking = (Fees) Proxy.newProxyInstance(
                Fees.class.getClassLoader(), new Class<?>[] {Fees.class}, (self, method, arguments) -> {
                    holder.held.lockInterruptibly();
                    holder.held.unlock();
                    return 0;
                });

        lock.lock();
        DeviceException deadlock = assertThrows(DeviceException.class, () -> device.forEach(2, i -> locking.fee(i)));
        lock.unlock();

        assertTrue(deadlock.getMessage().contains("which the thread that launched it holds"), deadlock::getMessage);
    }

    @OnCompiledDevices
    void aWarningThatIsGivenOnceCostsAFewIndices(Device device) {
        AtomicBoolean hasWarned = new AtomicBoolean();
        int[] values = new int[N];

        LaunchStats stats = device.forEach(
                N, i -> values[i] = i % 1000 == 999 && hasWarned.compareAndSet(false, true) ? fromHost() : 1);

        assertEquals(N + 6, Arrays.stream(values).sum());
        assertTrue(count(stats) < 50, stats::toString);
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
