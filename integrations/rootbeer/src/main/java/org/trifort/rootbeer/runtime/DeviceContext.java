package org.trifort.rootbeer.runtime;

import dev.sassafras.DeviceException;
import dev.sassafras.LaunchStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A context holds nothing on its device between runs. Each run waits for its turn, which the one before completes. */
final class DeviceContext implements Context {
    private final GpuDevice device;
    /** Only the methods of Rootbeer 1.1 add to it, so that other programs' runs leave nothing behind. */
    private final List<StatsRow> history = Collections.synchronizedList(new ArrayList<>());

    private volatile Kernel kernel;
    private volatile ThreadConfig config;
    private volatile StatsRow stats = new StatsRow(null, new ThreadConfig(0, 0, 0), List.of());
    private volatile long requiredBytes;
    private CompletableFuture<Throwable> lastRun = CompletableFuture.completedFuture(null);
    private boolean isClosed;

    DeviceContext(GpuDevice device) {
        this.device = device;
    }

    @Override
    public GpuDevice getDevice() {
        return device;
    }

    @Override
    public void setKernel(Kernel kernel) {
        this.kernel = kernel;
    }

    @Override
    public void setUsingHandles(boolean value) {}

    @Override
    public void setMemorySize(long bytes) {}

    @Override
    public void setCacheConfig(CacheConfig config) {}

    @Override
    public void useCheckedMemory() {}

    @Override
    public void setThreadConfig(ThreadConfig config) {
        this.config = config;
    }

    @Override
    public void setThreadConfig(int threadCountX, int blockCountX, int numThreads) {
        setThreadConfig(threadCountX, 1, 1, blockCountX, 1, numThreads);
    }

    @Override
    public void setThreadConfig(int threadCountX, int threadCountY, int blockCountX, int blockCountY, int numThreads) {
        setThreadConfig(threadCountX, threadCountY, 1, blockCountX, blockCountY, numThreads);
    }

    @Override
    public void setThreadConfig(
            int threadCountX, int threadCountY, int threadCountZ, int blockCountX, int blockCountY, int numThreads) {
        config = new ThreadConfig(threadCountX, threadCountY, threadCountZ, blockCountX, blockCountY, numThreads);
    }

    @Override
    public void buildState() {}

    @Override
    public void init() {}

    @Override
    public void init(long bytes) {}

    @Override
    public void run() {
        runNow(ofTemplate(kernel, config, new ArrayList<>()));
    }

    @Override
    public void run(List<Kernel> items) {
        runNow(ofList(items, config, new ArrayList<>()));
    }

    @Override
    public void run(Kernel template, ThreadConfig config) {
        runNow(ofTemplate(template, config, history));
    }

    @Override
    public void run(List<Kernel> items, ThreadConfig config) {
        runNow(ofList(items, config, history));
    }

    @Override
    public GpuFuture runAsync() {
        return runLater(ofTemplate(kernel, config, new ArrayList<>()));
    }

    @Override
    public GpuFuture runAsync(List<Kernel> items) {
        return runLater(ofList(items, config, new ArrayList<>()));
    }

    @Override
    public long getRequiredMemory() {
        return requiredBytes;
    }

    @Override
    public long size() {
        return requiredBytes;
    }

    @Override
    public StatsRow getStats() {
        return stats;
    }

    @Override
    public void close() {
        CompletableFuture<Throwable> last;
        synchronized (this) {
            isClosed = true;
            last = lastRun;
        }
        last.join();
    }

    private Runnable ofTemplate(Kernel template, ThreadConfig shape, List<StatsRow> rows) {
        if (template == null || shape == null) {
            throw new IllegalStateException("Call setKernel and setThreadConfig before run, or give run a list");
        }
        return () -> launch(() -> new Run.OfTemplate(template, shape), shape, rows);
    }

    private Runnable ofList(List<Kernel> items, ThreadConfig chosen, List<StatsRow> rows) {
        List<Kernel> copy = new ArrayList<>(items);
        ThreadConfig shape = Objects.requireNonNullElse(chosen, Rootbeer.configFor(copy));
        return () -> launch(() -> new Run.OfList(copy, shape), shape, rows);
    }

    private void launch(Supplier<Run> maker, ThreadConfig shape, List<StatsRow> rows) {
        try {
            Run run = maker.get();
            LaunchStats figures = device.device.launch(run.grid, run);
            requiredBytes = Math.max(requiredBytes, Math.max(figures.bytesUploaded(), figures.bytesDownloaded()));
            stats = new StatsRow(figures, shape, rows);
        } catch (DeviceException e) {
            throw new CudaErrorException(e);
        }
    }

    private void runNow(Runnable run) {
        CompletableFuture<Throwable> done = new CompletableFuture<>();
        queue(done).join();
        try {
            run.run();
        } finally {
            done.complete(null);
        }
    }

    private GpuFuture runLater(Runnable run) {
        CompletableFuture<Throwable> done = new CompletableFuture<>();
        queue(done).thenRun(() -> device.device.async(() -> done.complete(failureOf(run))));
        return new GpuFuture(done);
    }

    private static Throwable failureOf(Runnable run) {
        try {
            run.run();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    /** Returns the run before this one. */
    private synchronized CompletableFuture<Throwable> queue(CompletableFuture<Throwable> run) {
        if (isClosed) {
            throw new IllegalStateException("The context is closed");
        }
        CompletableFuture<Throwable> before = lastRun;
        lastRun = run;
        return before;
    }
}
