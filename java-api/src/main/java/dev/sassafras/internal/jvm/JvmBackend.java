package dev.sassafras.internal.jvm;

import dev.sassafras.Device;
import dev.sassafras.IndexFunction;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemFunction;
import dev.sassafras.ItemKernel;
import dev.sassafras.Kernel;
import dev.sassafras.PointKernel;
import dev.sassafras.internal.Backend;
import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Grids;
import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Residence;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** The {@code jvm} device: calls the Java methods themselves, in parallel and in place. */
public final class JvmBackend extends Backend {
    private static final AtomicInteger RUNNING = new AtomicInteger();

    /** Unbounded, so that a thread that is lost to an endless kernel is replaced. */
    private final ExecutorService threads = Executors.newCachedThreadPool(KernelThread::new);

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
        switch (launch.operation()) {
            case FOR_EACH_INDEX, FOR_EACH_POINT, FOR_EACH_ITEM, MAP_ITEMS, MAP_RANGE, RUN ->
                new Loops(threads, deadline).run(launch.size(), body(launch));
            case SCAN_INTS, SCAN_LONGS, SCAN_FLOATS, SCAN_DOUBLES -> JvmScan.run(launch, new Loops(threads, deadline));
            case LAUNCH -> new GridRun(Grids.of(launch), (Kernel) launch.arguments()[0], threads, deadline).run();
            case DRAIN -> JvmTasks.run(launch, new Loops(threads, deadline));
            default -> JvmReduction.run(launch, new Loops(threads, deadline));
        }
        long nanos = System.nanoTime() - start;
        return new Measurements(0, 0, 0, 0, nanos, 0, nanos);
    }

    @Override
    public int maxConcurrentBlocks(Launch launch) {
        return GridRun.maxConcurrentBlocks(Grids.of(launch));
    }

    @Override
    protected void release() {
        residents.closeAll();
        threads.shutdown();
    }

    @SuppressWarnings("unchecked") // Device's signatures tie each kernel to the type of its items.
    private static IntConsumer body(Launch launch) {
        Object[] arguments = launch.arguments();
        return switch (launch.operation()) {
            case FOR_EACH_INDEX -> ((IndexKernel) arguments[0])::run;
            case FOR_EACH_POINT -> {
                PointKernel kernel = (PointKernel) arguments[0];
                int width = launch.width();
                yield i -> kernel.run(i % width, i / width);
            }
            case FOR_EACH_ITEM -> {
                ItemKernel<Object> kernel = (ItemKernel<Object>) arguments[0];
                Object[] items = (Object[]) arguments[1];
                yield i -> kernel.run(items[i]);
            }
            case MAP_ITEMS -> {
                ItemFunction<Object, ?> function = (ItemFunction<Object, ?>) arguments[0];
                Object[] items = (Object[]) arguments[1];
                Object[] results = launch.results();
                yield i -> results[i] = function.apply(items[i]);
            }
            case MAP_RANGE -> {
                IndexFunction<?> function = (IndexFunction<?>) arguments[0];
                Object[] results = launch.results();
                yield i -> results[i] = function.apply(i);
            }
            case RUN -> {
                Kernel[] jobs = (Kernel[]) arguments[0];
                yield i -> jobs[i].gpuMethod();
            }
            default -> throw new AssertionError(launch.operation());
        };
    }
}
