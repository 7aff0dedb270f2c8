package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.Kernel;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.tests.Launcher;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each device under test, in a list with the processor. A list splits the first launch of a kernel if it may. */
class SeveralDevicesTest {
    private static final int N = 100_003;

    private static int total;

    private static final class Account {
        long balance;
        final long[] history = new long[2];
        Account partner;

        void accrue(int rate) {
            history[1] += balance;
            balance += rate;
        }
    }

    private static final class Square implements Kernel {
        final int[] all;
        final int place;
        int runs;

        Square(int[] all, int place) {
            this.all = all;
            this.place = place;
        }

        @Override
        public void gpuMethod() {
            all[place] = place * place;
            runs++;
        }
    }

    private record Pair(Object left, Object right) {}

    private static Device withCpu(Device device) {
        return Device.open(device.name() + ", cpu,cpu");
    }

    private static List<Account> accounts() {
        List<Account> accounts = Stream.generate(Account::new).limit(3000).toList();
        IntStream.range(0, accounts.size()).forEach(i -> accounts.get(i).balance = i);
        return accounts;
    }

    private static List<LaunchStats> compare(Device device, Scenario scenario) {
        List<LaunchStats> launches = new ArrayList<>();
        try (Device several = withCpu(device)) {
            assertSameAsJava(several.withListener(launches::add), scenario);
        }
        return launches;
    }

    private static void assertSplit(Device device, Scenario scenario) {
        List<LaunchStats> launches = compare(device, scenario);
        assertTrue(launches.size() > 0);
        launches.forEach(SeveralDevicesTest::assertSplit);
    }

    private static void assertSplit(LaunchStats stats) {
        assertEquals(
                3, stats.shares().stream().filter(share -> share.indices() > 0).count(), stats::toString);
        assertTrue(stats.whyNotSplit().isEmpty());
    }

    private static void assertNotSplit(Device device, String reason, Scenario scenario) {
        LaunchStats stats = compare(device, scenario).get(0);
        assertEquals(
                List.of(device.name()),
                stats.shares().stream().map(LaunchStats.Share::device).toList());
        assertMentions(stats.whyNotSplit().orElseThrow(), reason);
        assertMentions(stats.toString(), reason);
    }

    @OnCompiledDevices
    void slicesOfArraysAndStoresThatNobodyReadsAreSplit(Device device) {
        assertSplit(device, on -> {
            int[] updated = new Random(1).ints(N).toArray();
            int[] overwritten = new int[2 * N];
            int[] scattered = new Random(2).ints(N).toArray();
            on.forEach(N, i -> {
                updated[i] += i;
                overwritten[2 * i] = i;
                overwritten[2 * i + 1] = updated[i];
                if (i % 3 != 0) {
                    scattered[(int) (i * 7919L % N)] = i;
                }
            });
            int[] transposed = new Random(3).ints(300 * 333).toArray();
            long[][] rows = new long[333][300];
            on.forEach(300, 333, (x, y) -> {
                transposed[x * 333 + y] = x - y;
                rows[y][x] += updated[y * 300 + x];
            });
            return Arrays.deepHashCode(new Object[] {updated, overwritten, scattered, transposed, rows});
        });
    }

    @OnCompiledDevices
    void itemsThatOwnWhatTheyUpdateAreSplit(Device device) {
        assertSplit(device, on -> {
            List<Account> accounts = accounts();
            on.forEach(accounts, account -> account.accrue(3));
            Account[] array = accounts.toArray(Account[]::new);
            on.forEach(array.length - 1, i -> array[i + 1].accrue(i));
            int[] squares = new int[500];
            List<Square> jobs = IntStream.range(0, 500)
                    .mapToObj(i -> new Square(squares, i))
                    .toList();
            on.run(jobs);
            return List.of(jobs, on.map(accounts, account -> new Pair(account, new long[] {account.balance})));
        });
    }

    private static Object payPartners(Launcher on, boolean isPartnerShared) {
        List<Account> accounts = accounts();
        accounts.forEach(account -> account.partner = new Account());
        accounts.get(2999).partner = isPartnerShared ? accounts.get(7).partner : new Account();
        on.forEach(accounts, account -> {
            synchronized (account.partner) {
                account.partner.balance += 5;
            }
        });
        return accounts;
    }

    @OnCompiledDevices
    void whatIndicesMaySeeOfEachOtherKeepsALaunchOnOneDevice(Device device) {
        assertNotSplit(device, "it synchronises", on -> payPartners(on, false));
        assertNotSplit(device, "items[7].partner.balance", on -> payPartners(on, true));
        assertNotSplit(device, "the same elements of kernel.arg$1", on -> {
            int[] counts = new int[10];
            on.forEach(N, i -> Atomics.add(counts, i % 10, 1));
            return counts;
        });
        assertNotSplit(device, "the same elements", on -> {
            int[] values = new Random(4).ints(2 * N).toArray();
            on.forEach(N, i -> values[i] = values[N + i]);
            return Arrays.hashCode(values);
        });
        assertNotSplit(device, "static field", on -> {
            total = 0;
            on.forEach(1000, i -> {
                if (i == 999) {
                    total++;
                }
            });
            return total;
        });
        assertNotSplit(device, "too few indices", on -> on.map(2, i -> i * 1000L));
    }

    @OnCompiledDevices
    void aSplitReductionHasTheSameBits(Device device) {
        double[] values =
                new Random(5).doubles(3 * N).map(x -> Math.pow(x - 0.5, -3)).toArray();
        for (int n : new int[] {65, 1000, 4097, 131_072, values.length}) {
            List<LaunchStats> launches = new ArrayList<>();
            try (Device several = withCpu(device).withListener(launches::add);
                    Device jvm = Device.open("jvm")) {
                assertEquals(treeOf(jvm, values, n), treeOf(several, values, n));
            }
            launches.forEach(SeveralDevicesTest::assertSplit);
        }
    }

    /** These combiners are not associative, so their results show the tree. */
    private static List<Object> treeOf(Device device, double[] values, int n) {
        long[] mixed = device.reduce(n, null, i -> new long[] {i}, (a, b) -> new long[] {a[0] * 31 + b[0] * 17});
        return List.of(
                device.reduceDouble(n, 0, i -> values[i], Double::sum),
                device.reduceInt(n, 0, i -> i, (a, b) -> a * 31 + b * 17),
                mixed[0]);
    }

    private static int spinUnless(boolean condition, int value) {
        while (!condition) {
            value = value * 3 + 1 | 2;
            condition = value == 0;
        }
        return value;
    }

    /** The indices above the failures never end. */
    @OnCompiledDevices
    void theLowestFailureWinsAndNoPartStores(Device device) {
        for (int lowest : new int[] {0, 400, 700}) {
            compare(device, on -> {
                int[] out = new int[1000];
                return on.failure(
                        () -> on.forEach(1000, i -> {
                            if (i == lowest || i == 800) {
                                throw new IllegalStateException("at " + i);
                            }
                            out[i] = spinUnless(i < 800, i + 1);
                        }),
                        out);
            });
        }
    }

    @OnCompiledDevices
    void aTimeoutOrAnInterruptStopsAllParts(Device device) {
        int[] out = new int[1000];
        IndexKernel endless = i -> out[i] = spinUnless(i < 999, i + 1);
        try (Device several = withCpu(device)) {
            DeviceException stopped = assertThrows(
                    DeviceException.class,
                    () -> several.withTimeout(Duration.ofMillis(50)).forEach(1000, endless));
            assertInstanceOf(TimeoutException.class, stopped.getCause());
            CompletableFuture<LaunchStats> future = several.async(() -> several.forEach(1000, endless));
            assertThrows(TimeoutException.class, () -> future.get(100, TimeUnit.MILLISECONDS));
            assertTrue(future.cancel(true));
            assertArrayEquals(new int[1000], out);
            assertSplit(several.forEach(999, endless));
        }
    }

    /** Each part's first heap is too small, so it runs its chunks again. */
    @OnCompiledDevices
    void aPartThatIsRunAgainRepeatsNoUpdate(Device device) {
        assertSplit(device, on -> {
            int[] values = new int[N];
            List<long[]> large = on.map(N, i -> {
                values[i] += i;
                return i % 20_000 == 19_999 ? new long[3 << 20] : null;
            });
            return List.of(Arrays.hashCode(values), large.get(39_999).length);
        });
    }

    @OnCompiledDevices
    void everyWayThatLaterLaunchesTakeGivesTheSameAnswer(Device device) {
        List<LaunchStats> launches = compare(device, on -> {
            long[] values = new long[N];
            for (int round = 0; round < 8; round++) {
                on.forEach(N, i -> values[i] = values[i] * 3 + i);
            }
            return Arrays.hashCode(values);
        });
        assertTrue(launches.stream().anyMatch(stats -> stats.whyNotSplit().isPresent()), launches::toString);
        launches.forEach(stats -> assertEquals(
                N, stats.shares().stream().mapToInt(LaunchStats.Share::indices).sum()));
    }

    /** The second launch tries another device, and has so much more work that it is stopped there. */
    @OnCompiledDevices
    void aTrialThatIsStoppedChangesNothing(Device device) {
        compare(device, on -> {
            long[] state = {1, 0};
            for (int steps : new int[] {3_000_000, 20_000_000}) {
                on.forEach(1, i -> {
                    state[1]++;
                    long value = state[0];
                    for (int step = 0; step < steps; step++) {
                        value = (value ^ value >>> 29) * 0x9e3779b97f4a7c15L * (value | 1) + step;
                    }
                    state[0] = value;
                });
            }
            return state;
        });
    }

    private static IndexKernel spinning(int[] out, boolean ends) {
        return i -> out[i] = spinUnless(ends, 1);
    }

    @OnCompiledDevices
    void aLaunchBesideAnotherGoesToAFreeDevice(Device device) {
        int[] out = new int[64];
        int[] values = new int[1 << 16];
        IndexKernel fill = i -> values[i] = i;
        try (Device several = withCpu(device).withTimeout(Duration.ofMinutes(1))) {
            // A GPU's driver loads no code while a kernel runs, so both are loaded first, at sizes of their own.
            several.forEach(out.length, spinning(out, true));
            several.forEach(values.length, fill);
            CompletableFuture<LaunchStats> endless = several.async(() -> several.forEach(1, spinning(out, false)));
            // Until that has begun, a launch of a new size is split.
            LaunchStats stats = null;
            for (int size = 4; stats == null || stats.whyNotSplit().isEmpty(); size *= 2) {
                long millis = size;
                assertThrows(TimeoutException.class, () -> endless.get(millis, TimeUnit.MILLISECONDS));
                stats = several.forEach(size, fill);
            }
            assertTrue(endless.cancel(true));
            assertMentions(stats.whyNotSplit().orElseThrow(), "other launches");
            assertEquals("cpu", stats.shares().get(0).device());
        }
    }

    @OnCompiledDevices
    void residentDataStaysOnTheFirstDevice(Device device) {
        int[] values = new int[N];
        try (Device several = withCpu(device);
                Resident data = several.keep(values)) {
            for (int round = 0; round < 3; round++) {
                assertMentions(
                        several.forEach(N, i -> values[i]++).whyNotSplit().orElseThrow(), "resident");
            }
            data.download();
            assertEquals(3 * N, IntStream.of(values).sum());
        }
    }

    @Test
    void namesAreListsOfCompiledDevices() {
        try (Device all = Device.open("all")) {
            assertEquals("all", all.name());
            assertEquals(45, all.reduceInt(10, 0, i -> i, Integer::sum));
        }
        assertMentions(
                assertThrows(DeviceException.class, () -> Device.open("cpu,jvm"))
                        .getMessage(),
                "only gpu");
        assertMentions(
                assertThrows(DeviceException.class, () -> Device.open("cpu,")).getMessage(), "named \"\"");
        assertMentions(
                assertThrows(DeviceException.class, () -> Device.open("cpu,gpu:99"))
                        .getMessage(),
                "gpu:99");
    }
}
