package dev.sassafras.internal.compiled;

import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Throwables;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.graph.LargeArrays;
import dev.sassafras.internal.jni.DeviceStream;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

/**
 * Runs a launch in pieces, so that one piece's elements go up while the kernel runs the piece before. If no index can
 * fail, nothing is left to take back, and finished elements come down meanwhile too.
 */
final class Overlap {
    /** For tests, whose arrays are small and whose device may be the processor. */
    private static final String ALWAYS_PROPERTY = "sassafras.test.alwaysOverlap";

    /** Each piece costs the kernel a start and a tail. */
    private static final int MAX_PIECES = 8;

    private static final int MIN_PIECES = 4;
    private static final long MIN_PIECE_BYTES = 64 << 20;
    private static final int MIN_PIECE_INDICES = 1 << 22;
    /** Pieces of many rows begin at a multiple of this, so that wide accesses and tiles stay aligned. */
    private static final int ROW_ALIGNMENT = 256;
    /** Once it has stored, a launch ignores interrupts, so its kernel must be over in a moment. */
    private static final double MAX_UNSTOPPABLE_TRIPS = 0x1p36;

    final boolean storesEarly;

    long uploadNanos;
    long downloadNanos;

    private final LargeArrays arrays;
    private final LaunchResources resources;
    private final Span rows;
    private final int pieces;
    private final Semaphore uploaded = new Semaphore(0);
    private final Semaphore ended = new Semaphore(0);
    private volatile boolean isOver;
    private volatile Throwable uploadFailure;

    private Overlap(LargeArrays arrays, LaunchResources resources, Span rows, int pieces, boolean canBeUnstoppable) {
        this.arrays = arrays;
        this.resources = resources;
        this.rows = rows;
        this.pieces = pieces;
        this.storesEarly = canBeUnstoppable && arrays.isAssured(MAX_UNSTOPPABLE_TRIPS);
    }

    /** Returns null if it would not pay. The processor's copies and kernels need the same cores. */
    static Overlap plan(Launch launch, LargeArrays arrays, LaunchResources resources, boolean canBeUnstoppable) {
        if (arrays.isEmpty()) {
            return null;
        }
        Span rows = launch.rows();
        long traffic = arrays.traffic(rows);
        long worthwhile =
                resources.isGpu() ? Math.min(traffic / MIN_PIECE_BYTES, launch.size() / MIN_PIECE_INDICES) : 0;
        int pieces = (int) Math.min(Boolean.getBoolean(ALWAYS_PROPERTY) ? MAX_PIECES : worthwhile, MAX_PIECES);
        if (pieces < MIN_PIECES || rows.length() < pieces) {
            return null;
        }
        Overlap overlap = new Overlap(arrays, resources, rows, pieces, canBeUnstoppable);
        boolean divides = arrays.traffic(overlap.piece(0)) <= traffic / 4 * 3;
        return divides ? overlap : null;
    }

    /** The kernel runs some rows, waits for them, and says whether they succeeded. */
    void run(Predicate<Span> kernel) {
        Thread uploader = new Thread(null, this::uploadAll, "sassafras-upload", 0, false);
        uploader.setDaemon(true);
        uploader.start();
        try {
            for (int piece = 0; piece < pieces && runPiece(piece, kernel); piece++) {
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
            for (int piece = 0; piece < pieces && !isOver; piece++) {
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
        long start = rows.length() * piece / pieces;
        return piece == pieces || rows.length() < pieces * ROW_ALIGNMENT ? start : start & -ROW_ALIGNMENT;
    }
}
