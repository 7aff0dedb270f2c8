package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.stage.LargeArrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/**
 * Runs a launch in pieces, so that one piece's elements go up while the kernel runs the piece before. If no index can
 * fail, nothing is left to take back, and finished elements come down meanwhile too.
 */
final class Overlap {
    /** Each piece costs the copies about a millisecond to reach their speed, and the kernel a tail. */
    private static final int PIECES = 4;

    private static final long LEAST_GAIN_NANOS = 8_000_000;
    /** About the fastest bus, so that gains are not overrated. */
    private static final int BYTES_A_NANO = 50;

    private static final int MIN_PIECE_INDICES = 1 << 22;
    /** Pieces of many rows begin at a multiple of this, so that wide accesses and tiles stay aligned. */
    private static final int ROW_ALIGNMENT = 256;
    /** Once it has stored, a launch ignores interrupts, so its kernel must be over in a moment. */
    private static final double MAX_UNSTOPPABLE_WORK = 0x1p42;

    private static final Executor UPLOADERS = Daemons.pool("sassafras-upload");

    private final Run run;
    private final LargeArrays arrays;
    private final Span rows;
    private final boolean storesEarly;
    private final Semaphore uploaded = new Semaphore(0);
    private volatile boolean isOver;
    private volatile Throwable uploadFailure;

    /** The launch must have large arrays. */
    Overlap(Run run) {
        this.run = run;
        this.arrays = run.arrays;
        this.rows = run.launch.rows();
        this.storesEarly = run.deadline.isUnlimited() && arrays.isAssured(MAX_UNSTOPPABLE_WORK);
    }

    /** The processor's copies and kernels need the same cores. */
    boolean pays() {
        int size = run.launch.size();
        boolean gains = run.resources.isGpu()
                && size >= PIECES * MIN_PIECE_INDICES
                && gainNanos((long) (run.plan.kernel.nanosAnIndex * size)) >= LEAST_GAIN_NANOS;
        return rows.length() >= PIECES && (gains || TestSwitches.alwaysOverlaps());
    }

    void runAll() {
        run.stopwatch.charge();
        Measurements figures = run.stopwatch.figures;
        long before = figures.uploadNanos;
        CompletableFuture<Long> uploadNanos = CompletableFuture.supplyAsync(this::uploadAll, UPLOADERS);
        try {
            for (int piece = 0; piece < PIECES && runPiece(piece); piece++) {
                if (storesEarly) {
                    run.isUnstoppable = true;
                    arrays.store(run.resources.stream(), new Span(start(piece + 1), rows.end()));
                    figures.downloadNanos += run.stopwatch.lap();
                }
            }
        } finally {
            isOver = true;
            figures.uploadNanos = before + uploadNanos.join();
            run.stopwatch.lap();
        }
    }

    /** All but the longest phase can hide, except what the first piece needs and what waits for the last. */
    private long gainNanos(long kernelNanos) {
        long up = (arrays.bytesUp(rows) - arrays.bytesUp(piece(0))) / BYTES_A_NANO;
        long down = storesEarly ? (arrays.bytesDown(rows) - arrays.bytesDown(piece(PIECES - 1))) / BYTES_A_NANO : 0;
        long kernel = kernelNanos - kernelNanos / PIECES;
        // The kernel's thread also stores, so those two take turns.
        return Math.min(up, kernel + down);
    }

    private boolean runPiece(int piece) {
        uploaded.acquireUninterruptibly();
        if (uploadFailure != null) {
            throw Throwables.rethrow(uploadFailure);
        }
        arrays.noteRun(piece(piece));
        return run.pass(piece(piece));
    }

    /** Returns how long it took. */
    private long uploadAll() {
        long start = System.nanoTime();
        try (DeviceStream stream = run.resources.openSecondStream()) {
            for (int piece = 0; piece < PIECES && !isOver; piece++) {
                arrays.upload(stream, piece(piece));
                stream.finish();
                uploaded.release();
            }
        } catch (RuntimeException | Error e) {
            uploadFailure = e;
            uploaded.release();
        }
        return System.nanoTime() - start;
    }

    private Span piece(int number) {
        return new Span(start(number), start(number + 1));
    }

    private long start(int piece) {
        long start = rows.length() * piece / PIECES;
        return piece == PIECES || rows.length() < PIECES * ROW_ALIGNMENT ? start : start & -ROW_ALIGNMENT;
    }
}
