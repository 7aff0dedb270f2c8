package dev.sassafras.internal.host;

import dev.sassafras.internal.Throwables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * Works through numbered slices with whichever threads of the common pool are free. Unlike a parallel stream it never
 * returns, even by throwing, while a slice is under way, so slices may use memory that the caller frees.
 */
public final class Slices implements Runnable {
    /** A slice of entries or of elements holds 2 to this power of them. */
    public static final int BITS = 14;

    /** The same where each is an object to be copied or checked, which is worth another thread sooner. */
    public static final int OBJECT_BITS = 11;

    public static final long BYTES = 1 << 20;

    private final int count;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger unwoken;
    private final Semaphore ended = new Semaphore(0);
    private volatile Throwable failure;
    /** Dropped at the end, since a helper may lie in a busy pool's queue for long. */
    private IntConsumer work;

    private Slices(int count, IntConsumer work) {
        this.count = count;
        this.unwoken = new AtomicInteger(Math.min(count - 1, ForkJoinPool.getCommonPoolParallelism()));
        this.work = work;
    }

    /** How many slices hold so many things. */
    public static int covering(int size) {
        return (size - 1 >> BITS) + 1;
    }

    /** The first entry of a slice; entry 0 is null. */
    public static int firstEntry(int slice) {
        return Math.max(1, slice << BITS);
    }

    public static int end(int slice, int size) {
        return (int) Math.min(size, slice + 1L << BITS);
    }

    /** Takes a range of bytes. */
    public interface ByteWork {
        void accept(long first, long end);
    }

    public static void overBytes(long bytes, ByteWork work) {
        run(
                (int) ((bytes + BYTES - 1) / BYTES),
                slice -> work.accept(slice * BYTES, Math.min(bytes, (slice + 1) * BYTES)));
    }

    /** Takes a range of indices. */
    public interface RangeWork {
        void accept(int first, int end);
    }

    public interface RangeTest {
        boolean test(int first, int end);
    }

    public static void over(int size, RangeWork work) {
        over(size, BITS, work);
    }

    /** In slices of 2 to a power. */
    public static void over(int size, int bits, RangeWork work) {
        run((size - 1 >> bits) + 1, slice -> work.accept(slice << bits, (int) Math.min(size, slice + 1L << bits)));
    }

    /** Whether the test holds for each slice of so many indices. It ends soon after one has failed. */
    public static boolean all(int size, int bits, RangeTest test) {
        AtomicBoolean holds = new AtomicBoolean(true);
        over(size, bits, (first, end) -> {
            if (holds.get() && !test.test(first, end)) {
                holds.set(false);
            }
        });
        return holds.get();
    }

    public static <T> void forEach(List<T> list, Consumer<T> work) {
        over(list.size(), (first, end) -> {
            for (int i = first; i < end; i++) {
                work.accept(list.get(i));
            }
        });
    }

    /** In the same order. If all pass, it returns the list itself. */
    public static <T> List<T> filter(List<T> list, Predicate<T> test) {
        List<List<T>> parts = new ArrayList<>(Collections.nCopies(covering(list.size()), null));
        over(list.size(), (first, end) -> {
            int failed = first;
            while (failed < end && test.test(list.get(failed))) {
                failed++;
            }
            List<T> part = list.subList(first, failed);
            parts.set(first >> BITS, failed == end ? part : new ArrayList<>(part));
            for (int i = failed + 1; i < end; i++) {
                if (test.test(list.get(i))) {
                    parts.get(first >> BITS).add(list.get(i));
                }
            }
        });
        int size = parts.stream().mapToInt(List::size).sum();
        if (size == list.size()) {
            return list;
        }
        List<T> all = new ArrayList<>(size);
        parts.forEach(all::addAll);
        return all;
    }

    public static void run(int count, IntConsumer work) {
        if (count <= 1) {
            if (count == 1) {
                work.accept(0);
            }
            return;
        }
        Slices slices = new Slices(count, work);
        slices.run();
        // The others are about to end, and being woken would take longer.
        long start = System.nanoTime();
        while (slices.ended.availablePermits() < count && System.nanoTime() - start < Helpers.SPIN_NANOS) {
            Thread.onSpinWait();
        }
        slices.awaitEnd();
        slices.work = null;
        if (slices.failure != null) {
            throw Throwables.rethrow(slices.failure);
        }
    }

    private void awaitEnd() {
        try {
            ended.acquireUninterruptibly(count);
        } catch (OutOfMemoryError e) {
            // Waiting in a queue takes memory, and this must not end before the slices do.
            while (ended.availablePermits() < count) {
                LockSupport.parkNanos(Helpers.SPIN_NANOS);
            }
        }
    }

    @Override
    public void run() {
        try {
            // Waking a thread takes microseconds, so each wakes only two.
            for (int woken = 0; woken < 2 && next.get() < count && unwoken.getAndDecrement() > 0; woken++) {
                Helpers.invite(this);
            }
        } catch (OutOfMemoryError e) {
            // The threads that are here do it all.
        }
        int taken = 0;
        for (int slice; (slice = next.getAndIncrement()) < count; taken++) {
            try {
                // With a full Java heap, each further slice would fail only after several collections.
                if (failure == null) {
                    work.accept(slice);
                }
            } catch (Throwable e) {
                failure = e;
            }
        }
        ended.release(taken);
    }
}
