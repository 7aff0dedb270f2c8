package dev.sassafras.benchmarks.locks;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Every index takes the same {@code ReentrantLock}. */
final class OneLock implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 200_000;
        Lock lock = new ReentrantLock();
        int[] greatest = new int[1];
        return Problem.whole(
                n,
                device -> device.forEach(n, i -> raise(lock, greatest, i)),
                () -> IntStream.range(0, n).parallel().forEach(i -> raise(lock, greatest, i)),
                Output.of(greatest));
    }

    private static void raise(Lock lock, int[] greatest, int i) {
        lock.lock();
        try {
            greatest[0] = Math.max(greatest[0], i * 7 % 1001);
        } finally {
            lock.unlock();
        }
    }
}
