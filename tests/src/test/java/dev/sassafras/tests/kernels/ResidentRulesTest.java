package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Grid;
import dev.sassafras.LaunchStats;
import dev.sassafras.Resident;
import dev.sassafras.Shared;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.Socket;
import java.security.DigestInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** What moves when, and what is refused. */
@SuppressWarnings("try") // Most need their Resident only to be closed.
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ResidentRulesTest {
    private static final class Account {
        int balance;
        int limit;
        Object extra;
        int[] history = new int[4];
    }

    private interface Rule {
        int apply();
    }

    private record Flat(int fee) implements Rule {
        @Override
        public int apply() {
            return fee;
        }
    }

    private static void assertRefused(String words, Executable use) {
        DeviceException refusal = assertThrows(DeviceException.class, use);
        assertTrue(refusal.getMessage().contains(words), refusal::getMessage);
    }

    private static LaunchStats increment(Device device, int[] values) {
        return device.forEach(values.length, i -> values[i]++);
    }

    private static int first(Device device, int[] values) {
        return device.reduceInt(1, 0, i -> values[0], Integer::sum);
    }

    @OnCompiledDevices
    void stepsMoveNoElements(Device device) {
        int[] values = new int[100_000];
        try (Resident data = device.keep(values)) {
            for (int step = 0; step < 100; step++) {
                LaunchStats stats = increment(device, values);
                assertTrue(stats.bytesUploaded() + stats.bytesDownloaded() < 4096, stats::toString);
            }
            assertEquals(0, values[0]);
        }
        assertEquals(100, values[99_999]);
    }

    @OnCompiledDevices
    void aDownloadBringsOnlyWhatIsNamed(Device device) {
        int[] values = {1};
        int[] other = {1};
        try (Resident data = device.keep(values, other)) {
            increment(device, values);
            increment(device, other);
            data.download(values);
            assertArrayEquals(new int[] {2, 1}, new int[] {values[0], other[0]});
            data.download();
            assertEquals(2, other[0]);
            values[0] = other[0] = 9;
            data.upload();
            assertEquals(9, first(device, values));
        }
    }

    @OnEveryDevice
    void closingWritesOnlyWhatKernelsMayHaveChangedSince(Device device) {
        Account account = new Account();
        try (Resident data = device.keep(account)) {
            increment(device, account.history);
            data.download();
            account.history[0] = 30;
            device.forEach(1, i -> account.balance = 10);
            account.limit = 20;
        }
        assertArrayEquals(new int[] {10, 20, 30}, new int[] {account.balance, account.limit, account.history[0]});
    }

    @OnEveryDevice
    void anArrayOfArraysIsOneRootWhereverItStands(Device device) {
        int[][] lone = {{1}};
        int[][] second = {{2}};
        int[][] third = {{3}};
        try (Resident one = device.keep(lone);
                Resident others = device.keep(new int[1], second, (Object) third)) {
            device.forEach(1, i -> lone[0] = new int[] {second[0][0] + third[0][0]});
            one.download(lone);
            others.download(second, third);
            assertEquals(5, lone[0][0]);
        }
    }

    @OnEveryDevice
    void aMutableObjectIsKeptOnce(Device device) {
        Account account = new Account();
        Account other = new Account();
        try (Resident data = device.keep(account);
                Resident otherData = device.keep(other)) {
            assertRefused("kept by another Resident", () -> device.keep(account));
            assertRefused("kept by another Resident", () -> device.keep(List.of(account.history)));
            other.extra = account.history;
            assertRefused("kept by another Resident", otherData::upload);
            increment(device, account.history);
        }
        assertEquals(1, account.history[0]);
        device.keep(account, other).close();
    }

    private static Object[] values() {
        EnumMap<TimeUnit, String> names = new EnumMap<>(TimeUnit.class);
        names.put(TimeUnit.DAYS, "text");
        return new Object[] {"text", new String("text"), 5, BigDecimal.TEN, names, new ArrayList<>(), String.class};
    }

    @OnEveryDevice
    void valuesAreSharedAndOutliveTheFirstResident(Device device) {
        Object[] early = values();
        Object[] late = values();
        Resident first = device.keep(early);
        try (Resident second = device.keep(late)) {
            assertEquals(List.of(true, false, true), device.map(3, i -> early[i] == late[i]));
            first.close();
            assertEquals(List.of('t', 'e'), device.map(2, i -> ((String) late[i]).charAt(i)));
        }
    }

    @OnEveryDevice
    void aFieldThatNoKernelReadsMayHoldAnything(Device device) throws Exception {
        Account account = new Account();
        try (Socket unconnected = new Socket()) {
            StringBuilder log = new StringBuilder();
            account.extra = List.of(unconnected, Thread.currentThread(), new WeakReference<>(log), log);
            try (Resident data = device.keep(account)) {
                device.forEach(1, i -> account.balance++);
                log.append("untouched");
                data.download();
            }
            assertEquals("untouched", log.toString());
            assertEquals(1, account.balance);
        }
    }

    @OnEveryDevice
    void residentsMayReferToTheSameResourcesAndToEachOther(Device device) {
        Account one = new Account();
        Account other = new Account();
        one.extra = List.of(device, Logger.getGlobal(), ForkJoinPool.commonPool());
        try (Resident first = device.keep(one)) {
            other.extra = List.of(one.extra, first);
            try (Resident second = device.keep(other)) {
                device.forEach(1, i -> one.balance = other.extra == null ? 1 : 2);
            }
        }
        assertEquals(2, one.balance);
    }

    private static final class Download extends DigestInputStream {
        Download() {
            super(null, null);
        }

        boolean isChecked() {
            return digest != null;
        }
    }

    @OnCompiledDevices
    void aKernelThatUsesTheFieldsOfAKeptResourceIsRefused(Device device) {
        Download stream = new Download();
        try (Resident data = device.keep(stream)) {
            assertRefused("the field digest", () -> device.map(1, i -> stream.isChecked()));
        }
    }

    @OnEveryDevice
    void aRerunForASharedArrayStartsFromTheSameData(Device device) {
        int[] counts = {0, 0, 5};
        try (Resident data = device.keep(counts)) {
            device.launch(Grid.blocks(1).threads(1), () -> {
                counts[0]++;
                counts[1] += Shared.ints(counts[2] + counts[0]).length;
            });
        }
        assertArrayEquals(new int[] {1, 6, 5}, counts);
    }

    @OnEveryDevice
    void aRerunForMoreTasksStartsFromTheSameData(Device device) {
        int tasks = (1 << 20) + 5;
        int[] runs = new int[2];
        try (Resident data = device.keep(runs)) {
            device.drain(List.of("first"), (task, queue) -> {
                Atomics.add(runs, task == "first" ? 0 : 1, 1);
                for (int added = 0; task == "first" && added < tasks; added++) {
                    queue.add("later");
                }
            });
        }
        assertArrayEquals(new int[] {1, tasks}, runs);
    }

    @OnCompiledDevices
    void aKeptObjectWithNoCodeIsRefusedWithItsPathOnTheDevice(Device device) {
        Object stranger =
                Proxy.newProxyInstance(Rule.class.getClassLoader(), new Class<?>[] {Rule.class}, (on, m, with) -> 1);
        Rule[] rules = {new Flat(1), new Flat(2)};
        Rule[] spare = {(Rule) stranger};
        try (Resident data = device.keep(rules, spare)) {
            Supplier<List<Integer>> fees = () -> device.map(2, i -> rules[i].apply());
            assertEquals(List.of(1, 2), fees.get());
            device.forEach(1, i -> rules[1] = spare[0]);
            assertRefused("kernel.arg$1[1]", fees::get);
        }
    }

    @OnCompiledDevices
    void anUploadReplacesWhatKernelsHaveWritten(Device device) {
        int[] values = {1, 2};
        try (Resident data = device.keep(values)) {
            increment(device, values);
            data.upload(values);
            assertEquals(1, first(device, values));
        }
        assertArrayEquals(new int[] {1, 2}, values);
    }

    @OnEveryDevice
    void aFailureThatOnlyReadLeavesTheDataUsableAndThrowsTheHostsObject(Device device) {
        int[] values = {1};
        RuntimeException[] prepared = {new IllegalStateException()};
        try (Resident data = device.keep(values, prepared)) {
            increment(device, values);
            Executable failing = () -> device.forEach(1, i -> {
                if (values[0] == 2) {
                    throw prepared[0];
                }
            });
            assertSame(prepared[0], assertThrows(IllegalStateException.class, failing));
            increment(device, values);
        }
        assertEquals(3, values[0]);
    }

    @OnCompiledDevices
    void aStoppedLaunchLeavesNoMonitorHeld(Device device) {
        Account lock = new Account();
        int[] counts = new int[1];
        try (Resident data = device.keep(lock)) {
            Device limited = device.withTimeout(Duration.ofMillis(100));
            assertRefused(
                    "timeout",
                    () -> limited.forEach(40, i -> {
                        synchronized (lock) {
                            while (i == 39 && lock.limit == 0) {
                                counts[0]++;
                            }
                        }
                    }));
            device.forEach(8, i -> {
                synchronized (lock) {
                    counts[0]++;
                }
            });
        }
        assertEquals(8, counts[0]);
    }

    @OnEveryDevice
    void onlyKeptObjectsAreNamedAndOnlyWhileOpen(Device device) {
        Resident data = device.keep(new Account());
        assertThrows(IllegalArgumentException.class, () -> data.download(new int[1]));
        assertThrows(IllegalArgumentException.class, () -> data.upload(new Account()));
        assertThrows(NullPointerException.class, () -> device.keep(null));
        data.close();
        data.close();
        assertThrows(IllegalStateException.class, data::download);
        assertThrows(IllegalStateException.class, data::upload);
    }

    @OnEveryDevice
    void closingTheDeviceClosesItsResidents(Device device) {
        int[] values = {1};
        Resident data;
        try (Device own = Device.open(device.name())) {
            data = own.keep(values);
            increment(own, values);
        }
        data.close();
        assertEquals(2, values[0]);
    }

    @OnEveryDevice
    void partsThatWereReplacedAreLetGo(Device device) {
        Account account = new Account();
        try (Resident data = device.keep(account)) {
            device.forEach(1, i -> account.history = new int[] {account.history[0] + 1});
            data.download();
            WeakReference<int[]> replaced = new WeakReference<>(account.history);
            increment(device, account.history);
            device.forEach(1, i -> account.history = new int[] {account.history[0] + 1});
            data.download();
            data.upload();
            System.gc();
            assertNull(replaced.get());
        }
        assertEquals(3, account.history[0]);
    }
}
