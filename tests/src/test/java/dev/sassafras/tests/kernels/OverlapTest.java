package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;

/** Code that is thread-safe on the JVM loses no update to another launch, or to a host thread. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OverlapTest {
    private static final int LAUNCHES = 12;
    private static final int THREADS = 500;

    private static long staticCount;

    private static final class Account {
        long balance;

        synchronized void add(long amount) {
            balance += amount;
        }
    }

    /** Makes numbered launches four at a time, on two devices and on {@code jvm}. */
    private static void overlapping(Device device, BiConsumer<Device, Integer> launch) {
        try (Device other = Device.open(device.name());
                Device jvm = Device.open("jvm")) {
            for (int round = 0; round < LAUNCHES; ) {
                List<CompletableFuture<?>> launches = new ArrayList<>();
                for (Device on : List.of(device, device, other, jvm)) {
                    int number = round++;
                    launches.add(on.async(() -> {
                        launch.accept(on, number);
                        return null;
                    }));
                }
                launches.forEach(CompletableFuture::join);
            }
        }
    }

    /** Repeats a numbered step on another thread while the work goes on, and returns how often. */
    private static int beside(IntConsumer step, Runnable work) {
        AtomicBoolean isOver = new AtomicBoolean();
        AtomicInteger steps = new AtomicInteger();
        CompletableFuture<Void> host = CompletableFuture.runAsync(
                () -> {
                    while (!isOver.get()) {
                        step.accept(steps.getAndIncrement());
                    }
                },
                task -> new Thread(task).start());
        try {
            while (steps.get() == 0) {
                Thread.yield();
            }
            work.run();
        } finally {
            isOver.set(true);
            host.join();
        }
        return steps.get();
    }

    /** Returns whether it ran. A host thread that never rests and takes no lock may leave a launch no chance. */
    private static boolean ranOrNamed(String path, Runnable launch) {
        try {
            launch.run();
            return true;
        } catch (DeviceException refusal) {
            assertTrue(refusal.getMessage().contains("kept changing " + path), refusal::getMessage);
            return false;
        }
    }

    @OnEveryDevice
    void countersKeepEveryUpdateOfLaunchesAndOfAHostThread(Device device) {
        AtomicLong hits = new AtomicLong();
        LongAdder sum = new LongAdder();
        int[] bins = new int[100_000];
        int[] least = {Integer.MAX_VALUE};
        long[] seen = new long[1];
        int steps = beside(
                step -> {
                    hits.incrementAndGet();
                    sum.add(2);
                    Atomics.add(bins, 7, 1);
                    Atomics.or(seen, 0, 1L << 63);
                },
                () -> overlapping(
                        device,
                        (on, number) -> on.forEach(THREADS, i -> {
                            hits.incrementAndGet();
                            sum.add(2);
                            Atomics.add(bins, i % 10, 1);
                            Atomics.min(least, 0, -number - i);
                            Atomics.or(seen, 0, 1L << number);
                        })));
        assertEquals(LAUNCHES * THREADS + steps, hits.get());
        assertEquals(2 * hits.get(), sum.sum());
        assertEquals(LAUNCHES * THREADS / 10 + steps, bins[7]);
        assertEquals(2 - LAUNCHES - THREADS, least[0]);
        assertEquals(Long.MIN_VALUE | (1 << LAUNCHES) - 1, seen[0]);
    }

    @OnEveryDevice
    void ticketsAreNeverDrawnTwice(Device device) {
        AtomicInteger next = new AtomicInteger();
        int[] drawn = new int[LAUNCHES * THREADS];
        overlapping(
                device, (on, number) -> on.forEach(THREADS, i -> drawn[number * THREADS + i] = next.getAndIncrement()));
        Arrays.sort(drawn);
        assertArrayEquals(IntStream.range(0, drawn.length).toArray(), drawn);
    }

    private static synchronized void countStatically() {
        staticCount++;
    }

    @OnEveryDevice
    void guardedObjectsKeepEveryUpdateOfLaunchesAndOfAHostThread(Device device) {
        Object lock = new Object();
        ArrayList<Integer> list = new ArrayList<>();
        Account account = new Account();
        long before = staticCount;
        int steps = beside(
                step -> {
                    account.add(1);
                    countStatically();
                    synchronized (lock) {
                        list.add(-1);
                        list.remove(list.size() - 1);
                    }
                },
                () -> overlapping(
                        device,
                        (on, number) -> on.forEach(THREADS, i -> {
                            account.add(1);
                            countStatically();
                            synchronized (lock) {
                                list.add(number * THREADS + i);
                            }
                        })));
        assertEquals(LAUNCHES * THREADS + steps, account.balance);
        assertEquals(account.balance, staticCount - before);
        assertEquals(
                IntStream.range(0, LAUNCHES * THREADS).boxed().toList(),
                list.stream().sorted().toList());
    }

    private static void transfer(Account[] accounts, int from, int to) {
        synchronized (accounts[Math.max(from, to)]) {
            synchronized (accounts[Math.min(from, to)]) {
                accounts[from].balance--;
                accounts[to].balance++;
            }
        }
    }

    @OnEveryDevice
    void manyMonitorsAreHeldWithNoDeadlock(Device device) {
        Account[] accounts = new Account[40];
        Arrays.setAll(accounts, i -> new Account());
        int steps = beside(
                step -> transfer(accounts, 0, 1 + step % 39),
                () -> overlapping(device, (on, number) -> on.forEach(THREADS, i -> transfer(accounts, 0, 1 + i % 39))));
        assertEquals(-LAUNCHES * THREADS - steps, accounts[0].balance);
        assertEquals(
                0, Arrays.stream(accounts).mapToLong(account -> account.balance).sum());
    }

    @OnCompiledDevices
    void launchesThatRunAgainDoNotShareOutEachOthersMonitors(Device device) {
        Account[] accounts = new Account[10];
        Arrays.setAll(accounts, i -> new Account());
        IntStream.range(0, 60)
                .mapToObj(number -> device.async(() -> device.forEach(20, i -> accounts[i % 10].add(1))))
                .toList()
                .forEach(CompletableFuture::join);
        Arrays.stream(accounts).forEach(account -> assertEquals(120, account.balance));
    }

    private static void enqueue(Device device, ConcurrentLinkedQueue<Integer> queue, int first) {
        device.forEach(THREADS, i -> queue.add(first + i));
    }

    @OnEveryDevice
    void aLockFreeQueueKeepsEveryElement(Device device) {
        ConcurrentLinkedQueue<Integer> queue = new ConcurrentLinkedQueue<>();
        overlapping(device, (on, number) -> enqueue(on, queue, number * THREADS));
        assertEquals(
                IntStream.range(0, LAUNCHES * THREADS).boxed().toList(),
                queue.stream().sorted().toList());

        queue.clear();
        AtomicBoolean ran = new AtomicBoolean();
        AtomicInteger taken = new AtomicInteger();
        int steps = beside(
                step -> {
                    queue.add(-1);
                    taken.addAndGet(queue.poll() == null ? 0 : 1);
                },
                () -> ran.set(ranOrNamed("kernel.", () -> enqueue(device, queue, 0))));
        assertEquals(steps + (ran.get() ? THREADS : 0), taken.get() + queue.size());
    }

    @OnCompiledDevices
    void aLockThatTheHostHeldDuringTheWalkDoesNotHoldTheKernelForEver(Device device) {
        AtomicBoolean isLocked = new AtomicBoolean(true);
        int[] count = new int[1];
        int[] kept = new int[THREADS];
        CompletableFuture.delayedExecutor(700, TimeUnit.MILLISECONDS).execute(() -> {
            count[0] += 1000;
            isLocked.set(false);
        });
        try (Resident data = device.keep(kept)) {
            device.forEach(THREADS, i -> {
                kept[i]++;
                while (!isLocked.compareAndSet(false, true)) {
                    Thread.onSpinWait();
                }
                count[0]++;
                isLocked.set(false);
            });
            data.download();
        }
        assertEquals(1000 + THREADS, count[0]);
        assertEquals(THREADS, Arrays.stream(kept).sum());
    }

    @OnEveryDevice
    void aHostThreadMayWritePlainNeighboursMeanwhile(Device device) {
        AtomicInteger next = new AtomicInteger();
        int[] slots = new int[THREADS + 1];
        int steps = beside(
                step -> slots[THREADS] = step + 1,
                () -> device.forEach(THREADS, i -> slots[next.getAndIncrement()] = 1));
        assertEquals(THREADS + steps, Arrays.stream(slots).sum());
    }
}
