package dev.sassafras.internal.jvm;

import dev.sassafras.DeviceException;
import dev.sassafras.Grid;
import dev.sassafras.Kernel;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Grids;
import dev.sassafras.internal.Initialisers;
import dev.sassafras.internal.Throwables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One grid on the {@code jvm} device. Blocks begin in ascending order, a few at a time, or all at the first grid
 * barrier. Java threads, the <i>carriers</i>, run their threads, while the caller watches for stalls and deadlocks.
 *
 * <p>Under a static initialiser the caller is the only carrier until a thread waits for others, and watches while it
 * waits itself.
 */
final class GridRun {
    private static final int MAX_CARRIERS = 8192;
    private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    final Grid grid;
    final Kernel kernel;
    /** Guards all state of the launch. It is no monitor, so a thread that is blocked waits for one of the user's. */
    final ReentrantLock lock = new ReentrantLock();

    final Map<SharedArrays.Place, Integer> sharedLengths = new HashMap<>();

    private final Executor carriers;
    private final JvmContext.Parent parent = JvmContext.Parent.current();
    private final Deadline deadline;
    private final long start = System.nanoTime();
    private final Thread caller = Thread.currentThread();
    /** Null unless the caller is running one. */
    private final InitialiserWatch initialiser = Initialisers.isRunningOne() ? new InitialiserWatch() : null;

    private final Condition progress = lock.newCondition();
    private final Meeting gridBarrier;
    private final Set<Block> blocks = new HashSet<>();
    private final Set<GridThread> running = new HashSet<>();
    private final List<Runnable> deferred = new ArrayList<>();
    private int nextBlock;
    private boolean isDismissed;
    private Throwable failure;
    private int failedIndex = Integer.MAX_VALUE;

    GridRun(Grid grid, Kernel kernel, Executor carriers, Deadline deadline) {
        this.deadline = deadline;
        this.grid = grid;
        this.kernel = kernel;
        this.carriers = carriers;
        this.gridBarrier = new Meeting(this, "at the grid's barrier", Grids.threadCount(grid));
    }

    static int maxConcurrentBlocks(Grid grid) {
        return MAX_CARRIERS / Grids.blockSize(grid);
    }

    void run() {
        lock.lock();
        try {
            if (initialiser == null) {
                startBlocks(Math.min(Runtime.getRuntime().availableProcessors(), maxConcurrentBlocks(grid)));
            } else {
                carryLocked(startBlock());
            }
            while (!isDecided()) {
                long remaining = deadline.remainingNanos(System.nanoTime() - start);
                if (remaining <= 0) {
                    throw deadline.timedOut();
                }
                if (awaitProgress(Math.min(remaining, WATCH_NANOS)) <= 0) {
                    watch();
                }
            }
            if (failure != null) {
                throw Throwables.rethrow(failure);
            }
        } catch (InterruptedException e) {
            if (e == failure) {
                throw Throwables.rethrow(e);
            }
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        } finally {
            dismiss();
            unlock();
        }
    }

    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    /** Threads that are woken or started under the lock would only queue for it, and then run one by one. */
    void afterUnlock(Runnable action) {
        deferred.add(action);
    }

    void unlock() {
        List<Runnable> actions = List.copyOf(deferred);
        deferred.clear();
        lock.unlock();
        actions.forEach(Runnable::run);
    }

    /** Parks the carrier of a thread that waits for others, perhaps for less time than that takes. */
    void park(GridThread thread) {
        if (thread.carrier != caller) {
            LockSupport.park(thread);
            return;
        }
        long parked = System.nanoTime();
        LockSupport.parkNanos(thread, WATCH_NANOS);
        locked(() -> watchAsCarrier(System.nanoTime() - parked >= WATCH_NANOS));
    }

    private void watchAsCarrier(boolean hasWaited) {
        try {
            deadline.check(System.nanoTime() - start);
            if (hasWaited) {
                watch();
            }
        } catch (Throwable e) {
            fail(-1, e);
            stopAll();
        }
    }

    private long awaitProgress(long nanos) throws InterruptedException {
        if (deferred.isEmpty()) {
            return progress.awaitNanos(nanos);
        }
        try {
            unlock();
        } finally {
            lock.lock();
        }
        return nanos;
    }

    /** Ends the launch with a refusal that no {@code catch} can swallow, and returns what the caller throws. */
    Error refuse(DeviceException refusal) {
        fail(-1, refusal);
        progress.signal();
        return new Meeting.Stop();
    }

    void attendGridBarrier(GridThread thread) {
        if (Grids.blockCount(grid) > maxConcurrentBlocks(grid)) {
            throw refuse(Grids.tooManyForBarrier(grid, maxConcurrentBlocks(grid)));
        }
        startBlocks(Grids.blockCount(grid));
        gridBarrier.attend(thread);
    }

    void addCarrier(Block block) {
        if (isDismissed) {
            return;
        }
        if (initialiser != null && initialiser.excludesOthers(kernel)) {
            fail(-1, initialiser.refusal());
            stopAll();
        } else {
            afterUnlock(() -> carriers.execute(() -> locked(() -> carryLocked(block))));
        }
    }

    private void startBlocks(int count) {
        for (int i = 0; i < count && hasBlocksToStart(); i++) {
            addCarrier(startBlock());
        }
    }

    private boolean hasBlocksToStart() {
        return nextBlock < Grids.blockCount(grid) && failure == null && !isDismissed;
    }

    private Block startBlock() {
        Block block = new Block(this, nextBlock++);
        blocks.add(block);
        return block;
    }

    /** Runs threads of the block while it has some, and goes on with a new block if it ends the last. */
    private void carryLocked(Block first) {
        try (JvmContext carrier = new JvmContext(parent)) {
            Block block = first;
            for (GridThread thread; !isDismissed && (thread = block.startNext()) != null; ) {
                running.add(thread);
                Throwable thrown = runUnlocked(carrier, thread);
                if (end(thread, thrown) && hasBlocksToStart()) {
                    block = startBlock();
                }
                if (Thread.currentThread() == caller && !isDecided()) {
                    watchAsCarrier(false);
                }
            }
        }
    }

    private Throwable runUnlocked(JvmContext carrier, GridThread thread) {
        carrier.begin(thread.index());
        carrier.inGrid = thread;
        try {
            unlock();
            kernel.gpuMethod();
            return null;
        } catch (Throwable e) {
            return e;
        } finally {
            carrier.inGrid = null;
            lock.lock();
        }
    }

    /** Returns whether that ends its block. */
    private boolean end(GridThread thread, Throwable thrown) {
        running.remove(thread);
        if (thrown != null && !thread.isStopped) {
            fail(thread.index(), thrown);
            thread.block.stop();
        }
        gridBarrier.leave();
        boolean isLast = thread.block.end(thread) && blocks.remove(thread.block);
        if (running.isEmpty() && !hasBlocksToStart()) {
            progress.signal();
        }
        return isLast;
    }

    private void fail(int index, Throwable thrown) {
        gridBarrier.cancel();
        if (index < failedIndex && !isDismissed) {
            failedIndex = index;
            failure = thrown;
        }
    }

    /** After a failure, only lower threads matter, and not those that were stopped and may have caught that. */
    private boolean isDecided() {
        if (failure == null) {
            return blocks.isEmpty();
        }
        return running.stream().allMatch(thread -> thread.isStopped || thread.index() > failedIndex)
                && blocks.stream().allMatch(block -> block.nextIndex() > failedIndex);
    }

    private void watch() {
        if (initialiser != null && initialiser.findsStandstill(running)) {
            throw failure == null ? initialiser.refusal() : Throwables.rethrow(failure);
        }
        blocks.forEach(Block::startAllIfStalled);
        if (blocks.stream().allMatch(block -> block.nextIndex() == Integer.MAX_VALUE)) {
            DeviceException deadlock = Deadlocks.find(running);
            if (deadlock != null) {
                throw failure == null ? deadlock : Throwables.rethrow(failure);
            }
        }
    }

    private void stopAll() {
        isDismissed = true;
        gridBarrier.cancel();
        blocks.forEach(Block::dismiss);
    }

    /** A JVM cannot end a thread. Each is stopped if it waits, interrupted, given a moment, and then left behind. */
    private void dismiss() {
        stopAll();
        running.forEach(thread -> thread.carrier.interrupt());
        boolean wasInterrupted = Thread.interrupted();
        try {
            for (long nanos = GRACE_NANOS; nanos > 0 && !running.isEmpty(); ) {
                nanos = awaitProgress(nanos);
            }
        } catch (InterruptedException e) {
            wasInterrupted = true;
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
