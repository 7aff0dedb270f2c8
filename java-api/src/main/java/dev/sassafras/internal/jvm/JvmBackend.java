package dev.sassafras.internal.jvm;

import dev.sassafras.Device;
import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.backend.Backend;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Remainder;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The {@code jvm} device: calls the Java methods themselves, in parallel and in place. */
public final class JvmBackend extends Backend {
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
        return execute(launch, null, deadline, Confinement.bindsToThisThread(launch));
    }

    /**
     * @param rest null for the whole launch
     * @param staysOnThread whether this thread is to run them, one after another
     */
    public Measurements execute(Launch launch, Remainder rest, Deadline deadline, boolean staysOnThread) {
        Deadline.checkInterrupt();
        Measurements figures = new Measurements();
        long start = System.nanoTime();
        RUNNING.incrementAndGet();
        try {
            if (launch instanceof GridLaunch grid) {
                new GridRun(grid.grid(), grid.kernel(), threads, deadline).run();
            } else if (rest != null) {
                new Loops(threads, deadline, staysOnThread).run(launch, rest);
            } else {
                new Loops(threads, deadline, staysOnThread).run(launch);
            }
        } finally {
            RUNNING.decrementAndGet();
        }
        figures.kernelNanos = System.nanoTime() - start;
        figures.totalNanos = figures.kernelNanos;
        return figures;
    }

    @Override
    public Residence keep(List<Object> roots) {
        return residents.keep(roots);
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
}
