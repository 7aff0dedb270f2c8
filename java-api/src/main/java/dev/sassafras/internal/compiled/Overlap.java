package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Daemons;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.stage.LargeArrays;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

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

    final boolean storesEarly;

    long uploadNanos;
    long downloadNanos;

    private final LargeArrays arrays;
    private final LaunchResources resources;
    private final Span rows;
    private final Semaphore uploaded = new Semaphore(0);
    private final Semaphore ended = new Semaphore(0);
    private volatile boolean isOver;
    private volatile Throwable uploadFailure;

    private Overlap(LargeArrays arrays, LaunchResources resources, Span rows, boolean canBeUnstoppable) {
        this.arrays = arrays;
        this.resources = resources;
        this.rows = rows;
        this.storesEarly = canBeUnstoppable && arrays.isAssured(MAX_UNSTOPPABLE_WORK);
    }

    /**
     * Returns null if it would not pay. The processor's copies and kernels need the same cores.
     *
     * @param nanosAnIndex what the kernel is expected to take, or 0
     */
    static Overlap plan(
            Launch launch,
            LargeArrays arrays,
            LaunchResources resources,
            boolean canBeUnstoppable,
            double nanosAnIndex) {
        Span rows = launch.rows();
        if (arrays.isEmpty() || rows.length() < PIECES) {
            return null;
        }
        Overlap overlap = new Overlap(arrays, resources, rows, canBeUnstoppable);
        boolean pays = resources.isGpu()
                && launch.size() >= PIECES * MIN_PIECE_INDICES
                && overlap.gainNanos((long) (nanosAnIndex * launch.size())) >= LEAST_GAIN_NANOS;
        return pays || TestSwitches.alwaysOverlaps() ? overlap : null;
    }

    /** The kernel runs some rows, waits for them, and says whether they succeeded. */
    void run(Predicate<Span> kernel) {
        Thread uploader = Daemons.of("sassafras-upload", this::uploadAll);
        uploader.start();
        try {
            for (int piece = 0; piece < PIECES && runPiece(piece, kernel); piece++) {
                if (storesEarly) {
                    long start = System.nanoTime();
                    arrays.store(resources.stream(), new Span(start(piece + 1), rows.end()));
                    downloadNanos += System.nanoTime() - start;
                }
            }
        } finally {
            isOver = true;
            ended.acquireUninterruptibly();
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

    private boolean runPiece(int piece, Predicate<Span> kernel) {
        uploaded.acquireUninterruptibly();
        if (uploadFailure != null) {
            throw Throwables.rethrow(uploadFailure);
        }
        arrays.noteRun(piece(piece));
        return kernel.test(piece(piece));
    }

    private void uploadAll() {
        long start = System.nanoTime();
        try (DeviceStream stream = resources.openSecondStream()) {
            for (int piece = 0; piece < PIECES && !isOver; piece++) {
                arrays.upload(stream, piece(piece));
                stream.finish();
                uploaded.release();
            }
        } catch (RuntimeException | Error e) {
            uploadFailure = e;
            uploaded.release();
        } finally {
            uploadNanos = System.nanoTime() - start;
            ended.release();
        }
    }

    private Span piece(int number) {
        return new Span(start(number), start(number + 1));
    }

    private long start(int piece) {
        long start = rows.length() * piece / PIECES;
        return piece == PIECES || rows.length() < PIECES * ROW_ALIGNMENT ? start : start & -ROW_ALIGNMENT;
    }
}
