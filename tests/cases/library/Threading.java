import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.IndexFunction;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** What libraries use beside threads: thread locals, references, locks, parallel streams, the clock and a quiet log. */
public class Threading {
    static final Logger LOG = Logger.getLogger("threading");
    static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> new int[4]);
    static final ThreadLocal<long[]> COUNT = ThreadLocal.withInitial(() -> new long[1]);
    static final ThreadLocal<String> NAME = new ThreadLocal<>();
    static SoftReference<int[]> cache;

    /** It leaves nothing behind, since the host runs it too. */
    static Object locals(int i) {
        SCRATCH.get()[1] += i;
        String before = NAME.get();
        for (int k = 0; k < 20; k++) NAME.set(NAME.get() + k);
        String seen = before + NAME.get() + SCRATCH.get()[1];
        SCRATCH.remove();
        NAME.remove();
        return seen + NAME.get();
    }

    static int cached(int i) {
        int[] table = cache == null ? null : cache.get();
        if (table == null) {
            table = new int[] {5, 6, 7};
            cache = new SoftReference<>(table);
        }
        return table[i % 3];
    }

    static void add(Lock lock, long[] total, int amount) {
        lock.lock();
        try {
            total[0] += amount;
        } finally {
            lock.unlock();
        }
    }

    static void besideAThread(Device device) throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        long[] total = {0};
        long[] steps = {0};
        AtomicBoolean isOver = new AtomicBoolean();
        Thread host = new Thread(() -> {
            for (; !isOver.get(); steps[0]++) add(lock, total, 1);
        });
        host.start();
        try {
            for (int round = 0; round < 5; round++) device.forEach(100, i -> add(lock, total, i));
        } finally {
            isOver.set(true);
        }
        host.join();
        System.out.println("locked: " + (total[0] - steps[0]) + " " + lock.isLocked());
    }

    static Object holds(int i) {
        ReentrantLock lock = new ReentrantLock(i % 2 == 0);
        String seen = lock.isFair() + " " + lock.tryLock() + lock.tryLock() + lock.getHoldCount();
        try {
            for (int k = 0; k < i; k++) lock.unlock();
        } catch (IllegalMonitorStateException e) {
            seen += e;
        }
        seen += lock.isHeldByCurrentThread();
        while (lock.getHoldCount() > 0) lock.unlock();
        return seen;
    }

    public static void main(String[] args) throws InterruptedException {
        try (Device device = Device.open()) {
            compare(device, "locals", 300, i -> locals(i));

            long fresh = device.reduceLong(3000, 0, i -> ++COUNT.get()[0], Long::sum);
            System.out.println("each index is a new thread: " + (fresh == 3000));

            String kept = "kept";
            WeakReference<String> weak = new WeakReference<>(kept);
            compare(device, "references", 9, i -> weak.get() + weak.refersTo(kept) + cached(i));
            device.forEach(1, i -> weak.clear());
            System.out.println(weak.get());

            besideAThread(device);
            compare(device, "holds", 4, i -> holds(i));
            ReentrantLock forgotten = new ReentrantLock();
            try {
                device.forEach(1, i -> forgotten.lock());
                System.out.println("a lock is kept or refused: " + forgotten.isLocked());
            } catch (DeviceException e) {
                System.out.println(
                        "a lock is kept or refused: " + e.getMessage().contains("ended while it held"));
            }

            compare(device, "parallel", 5, i -> {
                IntStream stream = IntStream.range(0, 50).parallel().map(k -> k * i % 7);
                boolean isParallel = stream.isParallel();
                int[] values = stream.distinct().toArray();
                Arrays.parallelSort(values);
                return isParallel + Arrays.toString(values);
            });

            for (int round = 0; round < 2; round++) {
                long before = System.currentTimeMillis();
                List<Long> times = device.map(2, i -> {
                    long start = System.currentTimeMillis();
                    while (System.currentTimeMillis() < start + 3) Thread.onSpinWait();
                    return start;
                });
                System.out.println("in time: " + (before <= times.get(1) && times.get(1) < System.currentTimeMillis()));
            }

            compare(device, "log", 3, i -> {
                LOG.fine("unseen");
                LOG.log(Level.FINEST, "unseen {0}", i);
                LOG.entering("Threading", "main");
                return LOG.isLoggable(i == 0 ? Level.FINE : Level.WARNING);
            });
        }
    }

    static void compare(Device device, String label, int count, IndexFunction<Object> function) {
        List<Object> found = device.map(count, function);
        int same = 0;
        for (int i = 0; i < count; i++) {
            Object expected = function.apply(i);
            if (expected.equals(found.get(i))) same++;
            else System.out.println(expected + " is not " + found.get(i));
        }
        System.out.println(label + ": " + same + " of " + count);
    }
}
