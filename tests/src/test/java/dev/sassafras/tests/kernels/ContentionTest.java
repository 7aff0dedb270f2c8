package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sassafras.Atomics;
import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Gpu;
import dev.sassafras.Grid;
import dev.sassafras.Warp;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import dev.sassafras.tests.OnGpu;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Many threads at few words. A GPU admits them a window at a time, queues its lanes, and joins their additions. */
class ContentionTest {
    private static final int COUNT = 5000;

    private static int noise(int i) {
        return (i + 1) * 0x9e3779b1 >>> 9;
    }

    @OnEveryDevice
    void aMapGrowsFromEmpty(Device device) {
        assertSameAsJava(device, on -> {
            ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
            on.forEach(10 * COUNT, i -> counts.merge(noise(i) % 3000, 1, Integer::sum));
            return new TreeMap<>(counts).toString();
        });
    }

    /** The keys share their low bits, so the bins become trees, which are then split. */
    @OnEveryDevice
    void aMapThatOneIndexFillsHasTheJvmsOrder(Device device) {
        assertSameAsJava(device, on -> {
            List<ConcurrentHashMap<Integer, Integer>> maps = IntStream.range(0, 40)
                    .mapToObj(i -> new ConcurrentHashMap<Integer, Integer>(i % 4))
                    .toList();
            on.forEach(maps, map -> {
                for (int k = 0; k < 300; k++) {
                    map.put(noise(k) % 500 << k / 60 * 2, k);
                }
            });
            // The JDK's own code goes on from what the device has left.
            IntStream.range(0, 700).forEach(k -> maps.get(0).put(-noise(k), k));
            return maps.toString();
        });
    }

    /** The table is to be doubled while its first bin is reserved for the outer call. */
    @OnEveryDevice
    void aMapStillWorksAfterARecursiveUpdate(Device device) {
        assertSameAsJava(device, on -> {
            ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
            String[] message = new String[1];
            on.forEach(1, i -> {
                try {
                    map.computeIfAbsent(0, outer -> {
                        for (int key = 1; key < 15; key++) {
                            map.put(key, key);
                        }
                        return 0;
                    });
                } catch (IllegalStateException e) {
                    message[0] = e.getMessage();
                }
                for (int key = 100; key < 400; key++) {
                    map.put(key, key);
                }
            });
            map.put(-1, -1);
            return List.of(message, new TreeMap<>(map).toString());
        });
    }

    @OnEveryDevice
    void locksAndSwapsLoseNoUpdate(Device device) {
        ThreadLocal<Integer> own = new ThreadLocal<>();
        assertSameAsJava(device, on -> {
            ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock(), new ReentrantLock()};
            long[] sums = new long[locks.length];
            AtomicLong swapped = new AtomicLong();
            on.forEach(COUNT, i -> {
                int which = noise(i) % locks.length;
                own.set(i);
                locks[which].lock();
                try {
                    own.set(own.get() + 1);
                    sums[which] += own.get();
                } finally {
                    locks[which].unlock();
                }
                swapped.updateAndGet(sum -> sum + i);
            });
            return List.of(sums, swapped.get());
        });
    }

    @OnCompiledDevices
    void aGridsThreadsQueueBetweenTheirMeetings(Device device) {
        int[] counts = new int[2];
        device.launch(Grid.blocks(20).threads(96), () -> {
            for (int round = 0; round < 3; round++) {
                if (noise(Gpu.threadId() + round) % 4 != 0) {
                    synchronized (counts) {
                        counts[0]++;
                    }
                }
                Atomics.add(counts, 1, Warp.shuffle(1, 0));
                Gpu.barrier();
            }
        });
        long entries = IntStream.range(0, 3 * 20 * 96)
                .filter(k -> noise(k / 3 + k % 3) % 4 != 0)
                .count();
        assertArrayEquals(new int[] {(int) entries, 3 * 20 * 96}, counts);
    }

    /** Far more than a first window's threads wait for the last of them, and then for their turns. */
    @OnGpu
    void indicesThatWaitForEachOtherAreAllAdmitted(Device device) {
        AtomicInteger arrived = new AtomicInteger();
        AtomicInteger turn = new AtomicInteger(COUNT - 1);
        device.withTimeout(Duration.ofSeconds(20)).forEach(COUNT, i -> {
            arrived.incrementAndGet();
            while (arrived.get() < COUNT || turn.get() != i) {
                Thread.onSpinWait();
            }
            turn.set(i - 1);
        });
        assertEquals(-1, turn.get());
    }

    @OnGpu
    void lanesThatQueueForALockThatIsKeptCanBeStopped(Device device) {
        ReentrantLock lock = new ReentrantLock();
        Device limited = device.withTimeout(Duration.ofMillis(200));
        List<Runnable> launches = List.of(
                () -> limited.launch(Grid.blocks(2).threads(64), () -> {
                    lock.lock();
                    Gpu.barrier();
                }),
                () -> limited.reduceInt(
                        64,
                        0,
                        i -> {
                            lock.lock();
                            return i;
                        },
                        Integer::sum));
        for (Runnable launch : launches) {
            assertInstanceOf(
                    TimeoutException.class,
                    assertThrows(DeviceException.class, launch::run).getCause());
        }
    }

    /** Some of a warp's lanes add, at one word in most warps. Their ranges must tile each counter's. */
    @OnEveryDevice
    void lanesThatAddTogetherGetRangesOfTheirOwn(Device device) {
        AtomicInteger tickets = new AtomicInteger();
        long[] counters = new long[COUNT / 100];
        int[] owners = new int[COUNT];
        long[] starts = new long[COUNT];
        device.forEach(COUNT, i -> {
            if (noise(i) % 3 != 0) {
                starts[i] = Atomics.add(counters, i / 100, length(i));
                owners[tickets.getAndIncrement()] = i;
            }
        });
        int[] adders = IntStream.range(0, COUNT).filter(i -> noise(i) % 3 != 0).toArray();
        assertArrayEquals(
                adders, Arrays.stream(owners, 0, tickets.get()).sorted().toArray());
        long[] ends = new long[counters.length];
        Arrays.stream(adders)
                .boxed()
                .sorted(Comparator.comparing(i -> starts[i]))
                .forEach(i -> {
                    assertEquals(ends[i / 100], starts[i]);
                    ends[i / 100] += length(i);
                });
        assertArrayEquals(ends, counters);
    }

    private static long length(int i) {
        return noise(i) * 1001L + 1;
    }

    /** The counter orders the plain stores before it, so the last to come sees them all. */
    @OnEveryDevice
    void aCounterPublishesWhatCameBefore(Device device) {
        assertSameAsJava(device, on -> {
            AtomicInteger done = new AtomicInteger();
            int[] values = new int[COUNT];
            long[] total = new long[1];
            on.forEach(COUNT, i -> {
                values[i] = noise(i);
                if (done.incrementAndGet() == COUNT) {
                    for (int value : values) {
                        total[0] += value;
                    }
                }
            });
            return total;
        });
    }
}
