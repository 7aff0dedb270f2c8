package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Reductions;
import dev.sassafras.internal.graph.Arrivals;
import dev.sassafras.internal.jni.Abi;

/** Shares out the terms of a reduction. Only for a {@code collect} does the result depend on how. */
final class ReductionPass extends Passes {
    /** Each of these is the logarithm of the most workers. A thread of the processor takes many in turn. */
    private static final int CPU_THREADS = 10;

    private static final int GPU_THREADS = 19;
    /** Several times what a GPU holds at once, so that little of it idles at the end. */
    private static final int WARPS = 15;
    /** About twice what it holds, for warps that go row by row and have less work between their fences. */
    private static final int WARPS_WITH_FEW_TERMS = 14;

    private static final int ROW_SHIFT = 5;
    private static final int BLOCK_SHIFT = 10;
    /** A warp keeps the total of one block in each lane. */
    private static final int MAX_WARP_SHIFT = BLOCK_SHIFT + ROW_SHIFT;

    private final boolean usesWarps;
    private final int shift;
    private final int workers;
    private final long scratch;

    ReductionPass(Launch launch, LaunchResources resources) {
        super(launch, resources);
        int size = launch.size();
        this.usesWarps = resources.isGpu() && box(0) != null;
        this.shift = switch (launch.operation()) {
            case COLLECT_RANGE, COLLECT_ITEMS -> Reductions.containerShift(size);
            default ->
                usesWarps
                        ? warpShift(size)
                        : Reductions.stretchShift(size, resources.isGpu() ? GPU_THREADS : CPU_THREADS);
        };
        this.workers = Reductions.stretches(size, shift);
        this.scratch = resources.allocate((long) workers * Long.BYTES * (usesWarps ? 2 : shift + 2));
    }

    @Override
    void runAll() {
        resources.stream().zero(scratch, (long) workers * Long.BYTES);
        set(Abi.PASS_SCRATCH, scratch);
        set(Abi.PASS_SIZE, launch.size());
        set(Abi.PASS_TERMS_SHIFT, shift);
        run(Abi.STEP_REDUCE, usesWarps ? workers * WARP_SIZE : workers);
    }

    /** An object comes with the write-back instead. */
    @Override
    void finish(Arrivals arrivals) {
        Reductions.result(launch)[0] = box(outcome().getLong(Abi.LAUNCH_RESULT));
    }

    private static int warpShift(int size) {
        int byRows = Math.max(ROW_SHIFT, Reductions.stretchShift(size, WARPS_WITH_FEW_TERMS));
        int byBlocks = Math.min(Reductions.stretchShift(size, WARPS), MAX_WARP_SHIFT);
        return Math.max(Math.min(byRows, BLOCK_SHIFT), byBlocks);
    }

    /** Returns null if the terms are objects. */
    private Object box(long bits) {
        return switch (launch.operation()) {
            case REDUCE_RANGE_TO_INT, REDUCE_ITEMS_TO_INT -> (int) bits;
            case REDUCE_RANGE_TO_LONG, REDUCE_ITEMS_TO_LONG -> bits;
            case REDUCE_RANGE_TO_FLOAT, REDUCE_ITEMS_TO_FLOAT -> Float.intBitsToFloat((int) bits);
            case REDUCE_RANGE_TO_DOUBLE, REDUCE_ITEMS_TO_DOUBLE -> Double.longBitsToDouble(bits);
            default -> null;
        };
    }
}
