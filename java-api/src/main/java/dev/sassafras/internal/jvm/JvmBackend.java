package dev.sassafras.internal.jvm;

import dev.sassafras.Device;
import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.launch.Drain;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.Scan;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The {@code jvm} device: calls the Java methods themselves, in parallel and in place. */
public final class JvmBackend extends Backend {
    private static final int STRETCHES_SHIFT = 10;
    private static final AtomicInteger RUNNING = new AtomicInteger();

    /** Unbounded, so that a thread that is lost to an endless kernel is replaced. */
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> Daemons.of("sassafras-jvm", work));

    private final JvmResidents residents = new JvmResidents();

    public JvmBackend() {
        super("jvm");
    }

    public static Device.Info describe() {
        int cores = Runtime.getRuntime().availableProcessors();
        return new Device.Info("jvm", "Java " + Runtime.version().feature() + " itself, " + cores + " threads");
    }

    /** Whether any such device has a launch under way. */
    public static boolean isAnyRunning() {
        return RUNNING.get() > 0;
    }

    @Override
    public Measurements execute(Launch launch, Deadline deadline) {
        Deadline.checkInterrupt();
        RUNNING.incrementAndGet();
        try {
            return run(launch, deadline);
        } finally {
            RUNNING.decrementAndGet();
        }
    }

    @Override
    public Residence keep(List<Object> roots) {
        return residents.keep(roots);
    }

    private Measurements run(Launch launch, Deadline deadline) {
        long start = System.nanoTime();
        if (launch instanceof GridLaunch grid) {
            new GridRun(grid.grid(), grid.kernel(), threads, deadline).run();
        } else {
            runLoops(launch, new Loops(threads, deadline));
        }
        long nanos = System.nanoTime() - start;
        Measurements figures = new Measurements();
        figures.kernelNanos = nanos;
        figures.totalNanos = nanos;
        return figures;
    }

    @Override
    public int maxConcurrentBlocks(GridLaunch launch) {
        return GridRun.maxConcurrentBlocks(launch.grid());
    }

    @Override
    protected void release() {
        residents.closeAll();
        threads.shutdown();
    }

    private static void runLoops(Launch launch, Loops loops) {
        if (launch instanceof Loop loop) {
            loops.run(loop.size(), loop.body());
        } else if (launch instanceof Reduction reduction) {
            reduce(reduction, loops);
        } else if (launch instanceof Scan scan) {
            new JvmScan(scan.kernel(), loops).scan(scan.values(), scan.size());
        } else {
            JvmTasks.run((Drain) launch, loops);
        }
    }

    private static void reduce(Reduction reduction, Loops loops) {
        int size = reduction.size();
        int shift = reduction.shift(Reduction.stretchShift(size, STRETCHES_SHIFT));
        Object[] totals = new Object[Reduction.stretches(size, shift)];
        loops.runRenumbered(totals.length, (thread, stretch) -> {
            int first = stretch << shift;
            thread.index = first;
            totals[stretch] = reduction.total(first, Math.min(1 << shift, size - first), index -> {
                Deadline.checkInterrupt();
                thread.index = index;
                return index;
            });
        });
        loops.run(1, only -> reduction.results()[0] = reduction.tree(i -> totals[i], 0, totals.length));
    }
}
