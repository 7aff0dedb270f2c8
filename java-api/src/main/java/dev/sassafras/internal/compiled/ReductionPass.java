package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Reduction;
import dev.sassafras.internal.launch.ValueType;
import java.util.BitSet;

/** Shares out the terms of a reduction. Only for a {@code collect} does the result depend on how. */
final class ReductionPass extends Passes {
    /** Each of these is the logarithm of the most workers. A thread of the processor takes many in turn. */
    private static final int CPU_THREADS = 10;

    /** Terms that are objects can be collected only between workers. */
    private static final int CPU_THREADS_FOR_OBJECTS = 16;

    private static final int GPU_THREADS = 19;
    /** Several times what a GPU holds at once, so that little of it idles at the end. */
    private static final int WARPS = 15;
    /** About twice what it holds, for warps that go row by row and have less work between their fences. */
    private static final int WARPS_WITH_FEW_TERMS = 14;

    /** Fewer, since each allocates its total. */
    private static final int WARPS_FOR_OBJECTS = 13;

    private static final int ROW_SHIFT = Abi.WARP_SHIFT;
    private static final int BLOCK_SHIFT = 2 * Abi.WARP_SHIFT;
    /** A warp keeps the total of one block in each lane. */
    private static final int MAX_WARP_SHIFT = BLOCK_SHIFT + ROW_SHIFT;

    private final Reduction reduction;
    private final ValueType type;
    private final boolean usesWarps;
    /** These are for the terms that are being reduced. */
    private int shift;

    private int workers;
    private long scratch;
    private long scratchBytes;

    ReductionPass(Run run, Reduction launch) {
        super(run);
        this.reduction = launch;
        this.type = launch.type();
        this.usesWarps = resources.isGpu() && launch instanceof Reduction.OfTerms;
    }

    @Override
    void runAll() {
        Span terms;
        for (int chunk = 0; (terms = run.portion.chunk(launch, chunk)) != null; chunk++) {
            if (!reduce((int) terms.first(), (int) terms.length())) {
                return;
            }
        }
    }

    @Override
    int threadsTogether() {
        return usesWarps ? WARP_SIZE : 1;
    }

    /**
     * A warp's total is in its word until it is taken out. A thread's is the first word of its stack, until both it and its
     * left neighbour have arrived.
     */
    @Override
    void findRoots(Survivors survivors, int done) {
        if (type.isNumber()) {
            return;
        }
        if (usesWarps) {
            long totals = scratch + (long) workers * Long.BYTES;
            survivors.readRecords(
                    totals, done / WARP_SIZE, Long.BYTES, (worker, copy) -> survivors.add(Raw.getLong(null, copy)));
            return;
        }
        BitSet combined = new BitSet();
        survivors.readRecords(
                scratch, done, Long.BYTES, (worker, copy) -> combined.set((int) worker, Raw.getLong(null, copy) == 2));
        survivors.readRecords(scratch + (long) workers * Long.BYTES, done, (shift + 1) * Long.BYTES, (worker, copy) -> {
            if (!combined.get((int) worker)) {
                survivors.add(Raw.getLong(null, copy));
            }
        });
    }

    private boolean reduce(int first, int size) {
        // A stretch that is handed back must be one worker's, and no other may wait for its total.
        int nodeShift = run.handBack != null ? run.handBack.shift : run.portion.nodeShift();
        shift = run.handBack != null ? nodeShift : Math.min(nodeShift, shiftFor(size));
        workers = Reduction.stretches(size, shift);
        long workerBytes = (long) Long.BYTES * (usesWarps ? 1 : shift + 1);
        if (usesWarps && type.isNumber()) {
            scratch = resources.counters((long) workers * Long.BYTES);
        } else {
            if (scratchBytes < workers * (Long.BYTES + workerBytes)) {
                scratchBytes = workers * (Long.BYTES + workerBytes);
                scratch = resources.allocate(scratchBytes);
            }
            // The collector reads the totals of those that are left out too.
            resources.stream().zero(scratch, run.handBack != null ? scratchBytes : (long) workers * Long.BYTES);
        }
        set(Abi.PASS_SCRATCH, scratch);
        set(Abi.PASS_SIZE, size);
        set(Abi.PASS_FIRST_TERM, first);
        set(Abi.PASS_TERMS_SHIFT, shift);
        set(Abi.PASS_NODE_SHIFT, nodeShift);
        if (!step(Abi.STEP_REDUCE, usesWarps ? workers * WARP_SIZE : workers)) {
            resources.giveBackCounters();
            return false;
        }
        if (type.isNumber()) {
            fetchTotals(first >>> nodeShift, Reduction.stretches(size, nodeShift), workerBytes << nodeShift - shift);
        }
        return true;
    }

    /** The array of results is the launch's own. An object comes with the write-back instead. */
    private void fetchTotals(int firstNode, int nodes, long nodeBytes) {
        if (nodes == 1) {
            launch.results()[firstNode] =
                    type.box(Raw.getLong(null, resources.stream().signals() + Abi.SIGNAL_RESULT));
            return;
        }
        long bytes = (nodes - 1) * nodeBytes + Long.BYTES;
        long copy = resources.allocateStaging(bytes);
        resources.stream().download(copy, scratch + (long) workers * Long.BYTES, bytes);
        resources.stream().finish();
        for (int node = 0; node < nodes; node++) {
            launch.results()[firstNode + node] = type.box(Raw.getLong(null, copy + node * nodeBytes));
        }
    }

    private int shiftFor(int size) {
        int cpuThreads = type.isNumber() ? CPU_THREADS : CPU_THREADS_FOR_OBJECTS;
        return reduction.shift(
                usesWarps
                        ? warpShift(size)
                        : Reduction.stretchShift(size, resources.isGpu() ? GPU_THREADS : cpuThreads));
    }

    private int warpShift(int size) {
        int byRows = Math.max(
                ROW_SHIFT,
                Reduction.stretchShift(size, type.isNumber() ? WARPS_WITH_FEW_TERMS : WARPS_FOR_OBJECTS - 1));
        int byBlocks =
                Math.min(Reduction.stretchShift(size, type.isNumber() ? WARPS : WARPS_FOR_OBJECTS), MAX_WARP_SHIFT);
        return Math.max(Math.min(byRows, BLOCK_SHIFT), byBlocks);
    }
}
