package dev.sassafras.internal.group;

import dev.sassafras.LaunchStats;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Deputy;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.compiled.CompiledBackend;
import dev.sassafras.internal.compiled.Portion;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceInfo;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.stage.Independence;
import dev.sassafras.internal.stage.StagedGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * One launch on all devices, if its objects allow that, and else on the first part's.
 *
 * <p>The first part runs on the calling thread, and starts the others once its walk has shown that they are
 * independent. No part stores anything until all have succeeded. Of failures, that of the lowest chunk wins: parts
 * above it are stopped, and those below run on, since they may yet fail.
 */
final class SplitLaunch {
    private static final long NO_FAILURE = Long.MAX_VALUE;
    private static final long BEFORE_ALL_ROWS = -1;
    /** Chunks begin at multiples of this where there are many rows, so that wide accesses and tiles stay aligned. */
    private static final int MAX_GRANULE = 256;

    private static final int MIN_GRANULES = 4096;
    /** A GPU needs about this many indices for each resident thread to run at its full speed. */
    private static final int WAVES = 2;
    /** The logarithms of the most nodes of a reduction. Each object must be made on the host. */
    private static final int NODES_OF_NUMBERS = 12;

    private static final int NODES_OF_OBJECTS = 10;

    /** Why it ran on one device, or null. */
    String obstacle;

    long proofNanos;

    private final Launch whole;
    /** What the parts run. A reduction's has room for the total of each node. */
    private final Launch launch;
    /** The devices reduce whole nodes of a reduction's tree, each of 2 to this power of terms. */
    private final int nodeShift;

    private final Deadline deadline;
    private final List<Part> parts = new ArrayList<>();
    private final Part first;
    private final Schedule schedule;
    private final long granules;

    private Runnable onObstacle;
    private boolean hasBegun;
    private int ready;
    private int running;
    private boolean mayStore;
    private Throwable failure;
    private volatile long failedRow = NO_FAILURE;
    private Object joinedEarly;

    /** The speeds are in indices a nanosecond, or 0. */
    SplitLaunch(Launch whole, Deadline deadline, List<CompiledBackend> devices, int firstDevice, double[] speeds) {
        this.whole = whole;
        if (whole instanceof Reduction.OfTerms terms) {
            // A GPU reduces numbers in whole warps.
            this.nodeShift = terms.type().isNumber()
                    ? Math.max(Abi.WARP_SHIFT, Reduction.stretchShift(terms.size(), NODES_OF_NUMBERS))
                    : Reduction.stretchShift(terms.size(), NODES_OF_OBJECTS);
            this.launch = terms.withNodes(Reduction.stretches(terms.size(), nodeShift));
        } else {
            this.nodeShift = 0;
            this.launch = whole;
        }
        this.deadline = deadline;
        long rows = launch.rows().length();
        long granule = launch != whole
                ? 1L << nodeShift
                : Math.min(MAX_GRANULE, Math.max(1, Long.highestOneBit(rows / MIN_GRANULES)));
        Schedule.Taker[] takers = new Schedule.Taker[devices.size()];
        for (int i = 0; i < takers.length; i++) {
            DeviceInfo info = devices.get(i).info();
            long resident = Math.max(1, info.residentThreads() / rowSize());
            takers[i] = info.computeCapability() == 0
                    ? new Schedule.Taker(speeds[i] / rowSize(), Math.min(resident, rows / takers.length), resident)
                    : new Schedule.Taker(speeds[i] / rowSize(), rows / takers.length, WAVES * resident);
            parts.add(new Part(devices.get(i), takers[i]));
        }
        this.first = parts.get(firstDevice);
        this.schedule = new Schedule(rows, granule, takers);
        this.granules = (rows + granule - 1) / granule;
    }

    /** @param onObstacle called, before the kernel runs, if the other devices will not be needed */
    Measurements run(Runnable onObstacle) {
        this.onObstacle = onObstacle;
        long start = System.nanoTime();
        first.run();
        await(() -> running == 0);
        if (failure != null) {
            throw Throwables.rethrow(failure);
        }
        if (launch != whole) {
            whole.results()[0] = obstacle != null ? launch.results()[0] : joinedEarly != null ? joinedEarly : join();
        }
        if (obstacle != null) {
            return first.figures;
        }
        Measurements figures = new Measurements();
        List<LaunchStats.Share> shares = new ArrayList<>();
        for (Part part : parts) {
            figures.addBeside(part.figures);
            shares.add(new LaunchStats.Share(part.device.name(), (int) (part.taker.rowsDone() * rowSize())));
        }
        figures.totalNanos = System.nanoTime() - start;
        return figures.spread(shares, null);
    }

    boolean hasBegun() {
        return hasBegun;
    }

    /** In indices a nanosecond, after a launch that was split. */
    double speedOf(int device) {
        return parts.get(device).taker.meanSpeed() * rowSize();
    }

    /** The top of the tree, which is the host's part. */
    private Object join() {
        Object[] totals = launch.results();
        return ((Reduction) launch).tree(node -> totals[node], 0, totals.length);
    }

    private long rowSize() {
        return launch.isPlane() ? launch.width() : 1;
    }

    private void begin(StagedGraph staged) {
        long start = System.nanoTime();
        obstacle = granules < parts.size() ? "it has too few indices" : Independence.findObstacle(staged, launch);
        proofNanos = System.nanoTime() - start;
        if (obstacle != null) {
            onObstacle.run();
            return;
        }
        hasBegun = true;
        Throwable origin = new Throwable();
        for (Part part : parts) {
            if (part != first) {
                synchronized (this) {
                    new Deputy(part::runAndLeave, "sassafras-part", origin).start();
                    running++;
                }
            }
        }
    }

    private synchronized void fail(long row, Throwable thrown) {
        if (row < failedRow) {
            failure = thrown;
            failedRow = row;
            notifyAll();
        }
    }

    /** Until the parts may store, an interrupt fails the launch. */
    private synchronized void await(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
                if (!mayStore) {
                    fail(BEFORE_ALL_ROWS, Deadline.interrupted());
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Part implements Portion {
        final CompiledBackend device;
        final Schedule.Taker taker;
        Measurements figures;

        private final List<Span> chunks = new ArrayList<>();
        /** Where its latest chunk begins. Those before have succeeded, so it can fail only from there on. */
        private long row = BEFORE_ALL_ROWS;

        private boolean wasStopped;

        Part(CompiledBackend device, Schedule.Taker taker) {
            this.device = device;
            this.taker = taker;
        }

        void run() {
            try {
                figures = device.execute(launch, deadline.orOnce(spent -> isStopped()), this);
            } catch (Throwable e) {
                boolean isInterrupt = Thread.currentThread().isInterrupted();
                if (!wasStopped) {
                    fail(isInterrupt ? BEFORE_ALL_ROWS : row, e);
                }
            }
        }

        void runAndLeave() {
            run();
            synchronized (SplitLaunch.this) {
                running--;
                SplitLaunch.this.notifyAll();
            }
        }

        @Override
        public void begin(StagedGraph staged) {
            if (this == first) {
                SplitLaunch.this.begin(staged);
            }
        }

        @Override
        public boolean isWhole() {
            return !hasBegun;
        }

        @Override
        public Span chunk(Launch launch, int number) {
            if (!hasBegun) {
                return Portion.WHOLE.chunk(launch, number);
            } else if (number < chunks.size()) {
                return chunks.get(number);
            }
            synchronized (SplitLaunch.this) {
                stopIfFailed();
                Span chunk = schedule.take(taker, System.nanoTime());
                if (chunk != null) {
                    chunks.add(chunk);
                    row = chunk.first();
                }
                return chunk;
            }
        }

        @Override
        public int nodeShift() {
            return hasBegun ? nodeShift : Portion.WHOLE.nodeShift();
        }

        @Override
        public void awaitOthers() {
            if (!hasBegun) {
                return;
            }
            synchronized (SplitLaunch.this) {
                ready++;
                SplitLaunch.this.notifyAll();
                await(() -> failure != null || (this == first ? ready == parts.size() : mayStore));
                if (!mayStore) {
                    stopIfFailed();
                }
            }
            if (this == first) {
                // The combiner may throw, so it comes before any store.
                joinedEarly = launch instanceof Reduction terms && terms.type().isNumber() ? join() : null;
                synchronized (SplitLaunch.this) {
                    mayStore = true;
                    SplitLaunch.this.notifyAll();
                }
            }
        }

        private boolean isStopped() {
            wasStopped |= failedRow < row || failedRow == BEFORE_ALL_ROWS;
            return wasStopped;
        }

        private void stopIfFailed() {
            if (failure != null) {
                wasStopped = true;
                throw new CancellationException();
            }
        }
    }
}
