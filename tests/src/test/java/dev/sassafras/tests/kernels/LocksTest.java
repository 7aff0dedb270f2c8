package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexKernel;
import dev.sassafras.Resident;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** The synchronisers of {@code java.util.concurrent} run on the device, and keep out the host's threads too. */
class LocksTest {
    private static final int COUNT = 3000;

    /** Its two numbers are equal, except to a thread that a lock has failed to keep out. */
    static final class Pair {
        long left;
        long right;

        void add(int amount) {
            left += amount;
            Thread.onSpinWait();
            right += amount;
        }
    }

    private static long useRarelyWriting(ReadWriteLock locks, Pair pair, int i) {
        Lock lock = i % 10 == 0 ? locks.writeLock() : locks.readLock();
        lock.lock();
        try {
            if (i % 10 == 0) {
                pair.add(i);
            }
            return pair.left - pair.right;
        } finally {
            lock.unlock();
        }
    }

    @OnEveryDevice
    void writersKeepOutAllOthers(Device device) {
        for (ReadWriteLock locks : List.of(new ReentrantReadWriteLock(), new StampedLock().asReadWriteLock())) {
            assertSameAsJava(device, on -> {
                Pair pair = new Pair();
                long[] differences = new long[COUNT];
                on.forEach(COUNT, i -> differences[i] = useRarelyWriting(locks, pair, i));
                return List.of(pair, differences);
            });
            assertTrue(locks.writeLock().tryLock());
        }
    }

    @OnEveryDevice
    void aLockMayBeKept(Device device) {
        ReadWriteLock locks = new ReentrantReadWriteLock();
        Pair pair = new Pair();
        Resident resident = device.keep(locks, pair);
        for (int round = 0; round < 2; round++) {
            assertEquals(0, device.reduceLong(100, 0, i -> useRarelyWriting(locks, pair, i), (a, b) -> a | b));
        }
        resident.close();
        assertEquals(900, pair.right);
    }

    @OnEveryDevice
    void readersDoNotKeepOutEachOther(Device device) {
        Lock lock = new ReentrantReadWriteLock().readLock();
        assertSameAsJava(device, on -> {
            boolean[] had = new boolean[COUNT];
            on.forEach(COUNT, i -> {
                had[i] = lock.tryLock();
                lock.unlock();
            });
            return had;
        });
    }

    @OnEveryDevice
    void holdsAreCountedAndDowngraded(Device device) {
        assertSameAsJava(
                device,
                on -> on.map(40, i -> {
                    ReentrantReadWriteLock lock = new ReentrantReadWriteLock(i % 2 == 0);
                    lock.writeLock().lock();
                    String seen =
                            lock.writeLock().tryLock() + " " + lock.readLock().tryLock();
                    lock.readLock().lock();
                    seen += lock.getWriteHoldCount() + " " + lock.getReadHoldCount();
                    lock.writeLock().unlock();
                    lock.writeLock().unlock();
                    seen += lock.isWriteLockedByCurrentThread() + " "
                            + lock.writeLock().tryLock();
                    try {
                        seen += lock.writeLock().tryLock(1, TimeUnit.MICROSECONDS);
                        for (int k = 0; k < 2 + i % 2; k++) {
                            lock.readLock().unlock();
                        }
                        lock.writeLock().unlock();
                    } catch (IllegalMonitorStateException | InterruptedException e) {
                        seen += e;
                    }
                    return seen;
                }));
    }

    @OnEveryDevice
    void aHostThreadThatWritesLosesNothing(Device device) throws InterruptedException {
        ReadWriteLock locks = new ReentrantReadWriteLock();
        Pair pair = new Pair();
        long[] steps = {0};
        long[] differences = new long[100];
        AtomicBoolean isOver = new AtomicBoolean();
        Thread host = new Thread(() -> {
            for (; !isOver.get(); steps[0]++) {
                useRarelyWriting(locks, pair, 10);
                Thread.yield();
            }
        });
        host.start();
        try {
            for (int round = 0; round < 6; round++) {
                int step = 1 + round % 2 * 9;
                device.forEach(100, i -> differences[i] |= useRarelyWriting(locks, pair, 1 + i * step));
            }
        } finally {
            isOver.set(true);
        }
        host.join();
        assertEquals(3 * 550 + 10 * steps[0], pair.right);
        assertEquals(0, Arrays.stream(differences).filter(d -> d != 0).count());
    }

    @OnEveryDevice
    void theLaunchingThreadMayReadToo(Device device) {
        ReadWriteLock locks = new ReentrantReadWriteLock();
        Pair pair = new Pair();
        locks.readLock().lock();
        assertEquals(List.of(0L, 0L), device.map(2, i -> useRarelyWriting(locks, pair, 1 + i)));
        locks.readLock().unlock();
    }

    @OnCompiledDevices
    void aReadLockThatIsKeptIsReported(Device device) {
        Lock lock = new ReentrantReadWriteLock().readLock();
        DeviceException e = assertThrows(DeviceException.class, () -> device.forEach(2, i -> lock.lock()));
        assertMentions(e.getMessage(), "ended while it held the lock");
    }

    @OnEveryDevice
    void semaphoresLatchesAndQueues(Device device) {
        assertSameAsJava(device, on -> {
            Semaphore mutex = new Semaphore(1);
            CountDownLatch latch = new CountDownLatch(COUNT + 1);
            ArrayBlockingQueue<Integer> queue = new ArrayBlockingQueue<>(50);
            Pair pair = new Pair();
            on.forEach(COUNT, i -> {
                mutex.acquireUninterruptibly();
                pair.add(i);
                mutex.release();
                latch.countDown();
                queue.offer(7);
            });
            return List.of(pair, mutex.availablePermits(), latch.getCount(), queue.toString());
        });
    }

    @OnCompiledDevices
    void aWaitThatNothingEndsDoesNotHang(Device device) {
        Semaphore none = new Semaphore(0);
        IndexKernel waits = i -> none.acquireUninterruptibly();
        assertMentions(
                assertThrows(DeviceException.class, () -> device.forEach(1, waits))
                        .getMessage(),
                "a wait that no running index ends");
        assertFalse(none.hasQueuedThreads());
    }
}
