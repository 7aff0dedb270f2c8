package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.LaunchStats;
import dev.sassafras.tests.HandingBack;
import dev.sassafras.tests.OnCompiledDevices;
import dev.sassafras.tests.OnEveryDevice;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;

/** Handing back from kernels that lock, or that may wait. */
class HandBackLocksTest extends HandingBack {
    private interface Fees {
        int fee(int amount);
    }

    private static final class Flag {
        volatile boolean isSet;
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
}
