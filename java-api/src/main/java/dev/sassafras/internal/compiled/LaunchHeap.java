package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.commit.Outcome;
import dev.sassafras.internal.commit.StackTraces;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import java.util.Locale;

/**
 * The heap of one launch whose kernel allocates, and what is done when an attempt runs out of it.
 *
 * <p>Freeing nothing is fastest, so that comes first, up to a small part of the device's memory. Then garbage is
 * collected, by {@link Waves}. If what is alive does not fit, the heap grows; once it cannot, fewer indices run at
 * once.
 */
final class LaunchHeap {
    private static final int GROWTH = 4;
    private static final long LEAST_ARENA_BYTES = 4096;

    /** Null while nothing is freed. */
    Waves waves;

    private final Run run;
    private final LoadedKernel kernel;
    private final LaunchResources resources;
    private final HeapSettings settings;
    private final boolean canCollect;

    private HeapPlan plan;
    private HeapPool.Heap heap;
    private boolean isLargest;
    /** While nothing is freed: how much the threads have asked for. */
    private long demand;

    private long privateBytes;

    private long markingNanos;

    /**
     * The heap that an attempt asks for.
     *
     * @param arenaBytes the least room that each running index gets; or 0 if all run at once, and nothing is freed
     */
    record HeapPlan(long bytes, long arenaBytes) {
        static HeapPlan uncollected(long bytes) {
            return new HeapPlan(bytes, 0);
        }

        boolean collects() {
            return arenaBytes != 0;
        }
    }

    LaunchHeap(Run run) {
        this.run = run;
        this.kernel = run.plan.kernel;
        this.resources = run.resources;
        this.settings = resources.heapSettings();
        this.canCollect = run.plan.code().collects();
        HeapPlan last = kernel.heapPlan;
        long leastArena = settings.isStressed() ? LEAST_ARENA_BYTES : 0;
        follow(new HeapPlan(last.bytes(), canCollect ? Math.max(last.arenaBytes(), leastArena) : 0));
    }

    /** Whether the next attempt does. */
    boolean collects() {
        return plan.collects();
    }

    /** Completes the staged launch block. */
    void beginAttempt() {
        long block = run.staged.staging;
        if (plan.collects()) {
            int sites = kernel.linked.traces(run.plan.variant).sites().size();
            Arenas arenas = new Arenas(resources, heap.start, plan.bytes(), sites, concurrency());
            waves = new Waves(arenas, run, plan.arenaBytes(), isLargest);
            heap.dirtyBytes = Math.max(heap.dirtyBytes, plan.bytes());
            Raw.putLong(null, block + Abi.LAUNCH_COLLECTOR, arenas.collector());
            return;
        }
        if (heap.dirtyBytes > 0) {
            resources.stream().zero(heap.start, heap.dirtyBytes);
        }
        // If the attempt is cut short, nothing says how much it used.
        heap.dirtyBytes = heap.bytes;
        Raw.putLong(null, block + Abi.LAUNCH_HEAP_CURSOR, heap.start);
        Raw.putLong(null, block + Abi.LAUNCH_HEAP_LIMIT, heap.start + heap.bytes);
    }

    void endAttempt(Outcome outcome) {
        if (waves == null) {
            demand = outcome.getLong(Abi.LAUNCH_HEAP_CURSOR) - heap.start;
            heap.dirtyBytes = Math.min(demand, heap.bytes);
            privateBytes = outcome.getLong(Abi.LAUNCH_PRIVATE_USED);
        } else {
            markingNanos += waves.markingNanos();
        }
        // Only a plan that worked is remembered, or one runaway launch would make the next take all memory.
        if (outcome.getInt(Abi.LAUNCH_RERUN) == 0) {
            long enough = Math.max(kernel.heapPlan.collects() ? 0 : kernel.heapPlan.bytes(), 2 * demand);
            kernel.heapPlan =
                    waves == null ? HeapPlan.uncollected(Math.min(plan.bytes(), enough)) : planAfterCollecting();
        }
    }

    /** Prepares for the attempt after one that ran out of heap, or throws {@link OutOfMemoryError}. */
    void grow(boolean hasMorePrivateRoom) {
        if (hasMorePrivateRoom && (isLargest || heap.bytes >= kernel.uncollectedBytes)) {
            return;
        }
        HeapPlan next = waves == null ? planAfterOverflow() : planAfterCrowding();
        if (waves != null && isLargest) {
            plan = next;
        } else {
            follow(next);
        }
    }

    /** What the last attempt asked for, if it freed nothing. */
    long demand() {
        return demand;
    }

    long allocatedBytes() {
        return waves == null ? demand + privateBytes : waves.arenas.word(Abi.COLLECTOR_ALLOCATED);
    }

    Arrivals arrivals() {
        return new Arrivals(run.staged, heap.start, waves == null ? heap.dirtyBytes : plan.bytes());
    }

    /** Time that the host spent on the collector's work counts as the kernel's. */
    void complete(Measurements figures) {
        figures.bytesAllocated = allocatedBytes();
        figures.peakHeapBytes = waves == null ? demand : waves.peakBytes();
        figures.collections = waves == null ? 0 : waves.collections();
        figures.uploadNanos = Math.max(0, figures.uploadNanos - markingNanos);
        figures.kernelNanos += markingNanos;
    }

    private void follow(HeapPlan wanted) {
        heap = resources.replaceHeap(HeapSettings.LEAST_BYTES, wanted.bytes());
        if (heap == null) {
            throw new OutOfMemoryError("The kernel " + kernel.name() + " needs a heap of at least "
                    + size(HeapSettings.LEAST_BYTES) + ", which the device cannot spare");
        }
        plan = new HeapPlan(Math.min(heap.bytes, wanted.bytes()), wanted.arenaBytes());
        isLargest = heap.bytes < wanted.bytes() || (plan.collects() ? plan.bytes() : heap.bytes) >= settings.maxBytes();
    }

    private HeapPlan planAfterOverflow() {
        long most = canCollect ? kernel.uncollectedBytes : settings.maxBytes();
        if (!isLargest && demand <= most && heap.bytes < most) {
            // Nothing says how far the indices had come, and zeroing too much is quicker than running a kernel again.
            long larger = Math.max(kernel.uncollectedBytes, heap.bytes * GROWTH);
            return HeapPlan.uncollected(Math.min(most, Math.max(demand, larger)));
        } else if (!canCollect) {
            throw outOfMemory("it needs at least " + size(demand), "");
        }
        return new HeapPlan(kernel.firstHeapBytes * GROWTH, LEAST_ARENA_BYTES);
    }

    private HeapPlan planAfterCrowding() {
        long need = waves.arenas.word(Abi.COLLECTOR_UNMET_NEED);
        boolean isHopeless = need > settings.maxBytes() || isLargest && need > plan.bytes();
        if (isHopeless || waves.isExhausted()) {
            String site = StackTraces.describe(kernel.linked.traces(run.plan.variant), waves.arenas.busiestSite());
            throw outOfMemory(
                    describeNeed(need, waves.liveBytes()), site.isEmpty() ? "" : ". It allocated most at " + site);
        }
        if (!isLargest) {
            long larger = Math.max(Math.max(plan.bytes(), need) * GROWTH, waves.estimatedBytes());
            return new HeapPlan(larger, plan.arenaBytes());
        }
        long arenaBytes = Math.max(2 * Math.max(plan.arenaBytes(), waves.arenas.share()), need * 5 / 2);
        return new HeapPlan(plan.bytes(), arenaBytes);
    }

    private HeapPlan planAfterCollecting() {
        // Threads take chunks, so a heap that frees nothing needs up to twice the size of its objects.
        long uncollected = 2 * waves.arenas.word(Abi.COLLECTOR_ALLOCATED);
        if (2 * uncollected <= Math.min(kernel.uncollectedBytes, settings.maxBytes())) {
            return HeapPlan.uncollected(Math.max(uncollected, kernel.firstHeapBytes));
        }
        long ample = Math.max(LEAST_ARENA_BYTES, GROWTH * waves.arenas.word(Abi.COLLECTOR_NEED));
        // Threads collect when their arenas are full, so as much room as a heap that frees nothing may take saves time.
        boolean wasShort = !isLargest && !settings.isStressed() && waves.collections() > 0;
        long roomy = wasShort ? Math.min(kernel.uncollectedBytes, settings.maxBytes()) : 0;
        return new HeapPlan(Math.max(plan.bytes(), roomy), Math.min(plan.arenaBytes(), ample));
    }

    private Arenas.Concurrency concurrency() {
        GridPlan grid = run.plan.grid;
        int together = grid != null ? grid.threadsTogether() : run.passes.threadsTogether();
        int resident = resources.residentThreads();
        // A GPU has the registers for half its threads of such a kernel, at best.
        long most = resources.isGpu() ? resident / 2 : (long) resident * (grid != null ? grid.blockSize() : 1);
        return new Arenas.Concurrency(together, (int) Math.max(1, most / together) * together, grid == null);
    }

    private String describeNeed(long need, long published) {
        String ofIndex = "an index needs at least " + size(need);
        String ofAll = size(published) + " of the objects that it has returned or stored in the host's are alive";
        return published == 0
                ? (need == 0 ? "its threads must all run at once" : ofIndex)
                : need == 0 ? ofAll : ofAll + ", " + ofIndex;
    }

    private OutOfMemoryError outOfMemory(String need, String site) {
        long heapBytes = isLargest ? heap.bytes : settings.maxBytes();
        String limit = heapBytes < settings.maxBytes() ? "the device can spare " : HeapSettings.MAX_PROPERTY + " is ";
        return new OutOfMemoryError("The kernel " + kernel.name() + " ran out of heap: " + need + ", and " + limit
                + size(heapBytes) + site);
    }

    private static String size(long bytes) {
        return bytes < 1 << 20 ? bytes + " bytes" : String.format(Locale.ROOT, "%.1f MiB", bytes / (double) (1 << 20));
    }
}
