package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.jni.Abi;

/**
 * One attempt at a launch that collects. Each thread frees its own objects. When those that they have published fill
 * half their arenas, the threads pause between indices, the host finds which are alive, and the next wave begins.
 */
final class Waves {
    /** With less than this part of the heap free, waves would get too short ever to finish. */
    private static final int LEAST_FREE_PART = 32;

    private static final int MAX_ESTIMATED_GROWTH = 16;
    private static final int MAX_BATCH = 16;
    private static final int BATCHES_A_THREAD = 256;
    /** In the stress mode, so many waves end as soon as they have published anything. */
    private static final int SHORT_WAVES = 3;

    final Arenas arenas;

    private final Run run;
    private final long arenaBytes;
    private final boolean isLargestHeap;

    private Survivors survivors;
    private boolean isExhausted;
    private long estimatedBytes;
    private long peakBytes;
    private int markings;
    private long markingNanos;

    Waves(Arenas arenas, Run run, long arenaBytes, boolean isLargestHeap) {
        this.arenas = arenas;
        this.run = run;
        this.arenaBytes = arenaBytes;
        this.isLargestHeap = isLargestHeap;
    }

    /** Runs all indices of a pass, unless one fails or the outcome asks for a rerun. */
    void run(int firstRow, int width, int height) {
        long first = run.launch.isPlane() ? (long) firstRow * width : firstRow;
        long size = (long) width * height - first;
        int together = arenas.concurrency.together();
        int useful = (int) Math.min((size + together - 1) / together * together, arenas.concurrency.most());
        boolean goesOn = true;
        if (arenas.count() == 0) {
            goesOn = layOut(useful);
        } else if (arenas.count() < Math.min(useful, arenas.countFor(arenaBytes, liveBytes()))) {
            // A later pass has more indices than the first, and those after it may have yet more.
            goesOn = collect(0, size) && layOut(arenas.concurrency.most());
        }
        arenas.set(Abi.COLLECTOR_WIDTH, width);
        arenas.set(Abi.COLLECTOR_HEIGHT, height);
        for (long done = 0; goesOn; ) {
            long batch = isExhausted ? 1 : Math.min(MAX_BATCH, size / BATCHES_A_THREAD / arenas.count());
            arenas.set(Abi.COLLECTOR_BATCH, Math.max(1, batch));
            arenas.set(Abi.COLLECTOR_NEXT_INDEX, first + done);
            arenas.upload();
            run.runKernel(0, arenas.count(), 1);
            arenas.download();
            peakBytes = Math.max(peakBytes, Math.min(arenas.room(), liveBytes() + arenas.touchedBytes()));
            done = arenas.concurrency.canPause() ? arenas.word(Abi.COLLECTOR_NEXT_INDEX) - first : size;
            // The host's request to stop is an exception, so only the kernel has lowered this.
            if (done >= size || run.outcome.getInt(Abi.LAUNCH_STOP) != -1) {
                return;
            }
            goesOn = collect((int) done, size) && layOut(Math.max(useful, arenas.count()));
        }
        run.outcome.requestRerun(Abi.RERUN_HEAP);
    }

    /** Whether no rerun could give the last wave more room. */
    boolean isExhausted() {
        return isExhausted;
    }

    /** The size of the published objects that were alive when the last wave began. */
    long liveBytes() {
        return survivors == null ? 0 : survivors.bytes();
    }

    /** If the attempt was given up because so much was alive, a guess at a heap that would do; else 0. */
    long estimatedBytes() {
        return estimatedBytes;
    }

    long peakBytes() {
        return peakBytes;
    }

    long collections() {
        return arenas.word(Abi.COLLECTOR_COLLECTIONS) + markings;
    }

    long markingNanos() {
        return markingNanos;
    }

    /** Returns whether enough is free to go on with this heap. */
    private boolean collect(int done, long size) {
        long start = System.nanoTime();
        if (survivors == null) {
            survivors = new Survivors(run.staged, arenas.collector(), arenas.bytes);
        }
        survivors.startFromGraph();
        Printed.findRoots(run.outcome, survivors);
        run.passes.findRoots(survivors, done);
        survivors.trace();
        markings++;
        markingNanos += System.nanoTime() - start;
        if (isLargestHeap) {
            isExhausted = arenas.room() - liveBytes() < arenas.room() / LEAST_FREE_PART;
            return !isExhausted;
        } else if (liveBytes() > arenas.room() / 2) {
            estimatedBytes = 3 * liveBytes() * Math.min(size / Math.max(1, done), MAX_ESTIMATED_GROWTH);
        }
        return estimatedBytes == 0;
    }

    /** Returns whether there is any room. */
    private boolean layOut(int mostArenas) {
        int count = Math.min(mostArenas, arenas.countFor(arenaBytes, liveBytes()));
        isExhausted = isLargestHeap && count == arenas.concurrency.together();
        if (arenas.room() <= 0) {
            return false;
        }
        boolean isShort = arenas.resources.heapSettings().isStressed() && markings < SHORT_WAVES;
        arenas.set(Abi.COLLECTOR_IS_LAST_RESORT, isExhausted ? 1 : 0);
        arenas.layOut(count, survivors, isShort ? Long.SIZE - 1 : isExhausted ? 3 : 1);
        return true;
    }
}
