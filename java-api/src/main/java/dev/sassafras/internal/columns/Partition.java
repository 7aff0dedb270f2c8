package dev.sassafras.internal.columns;

import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.TestSwitches;

/**
 * How a list is cut: into batches, of which a thread takes one at a time, and into pieces of whole batches, of which the
 * device takes one while the host works on others.
 */
record Partition(int rows, int batchRows, int batchesInPiece) {
    private static final int LEAST_BATCH_ROWS = 1 << 10;
    private static final int MOST_BATCH_ROWS = 1 << 12;
    private static final int FEW_BATCHES = 32;

    /** A smaller piece leaves cores idle at its end, the host's and a GPU's. */
    private static final int LEAST_BATCHES = 64;

    private static final int MOST_PIECES = 6;

    static Partition of(int rows) {
        boolean isTiny = TestSwitches.alwaysOverlaps();
        int batchRows = Math.min(MOST_BATCH_ROWS, Math.max(isTiny ? 1 : LEAST_BATCH_ROWS, rows / FEW_BATCHES));
        return new Partition(rows, batchRows, Math.max(isTiny ? 1 : LEAST_BATCHES, rows / batchRows / MOST_PIECES + 1));
    }

    int batches() {
        return (rows - 1) / batchRows + 1;
    }

    int count() {
        return covering(rows);
    }

    /** How many pieces hold the rows before this one. */
    int covering(long endRow) {
        return (int) ((endRow - 1) / batchRows / batchesInPiece + 1);
    }

    int firstBatch(int piece) {
        return Math.min(batches(), piece * batchesInPiece);
    }

    int firstRow(int batch) {
        return (int) Math.min(rows, (long) batch * batchRows);
    }

    Span rowsOf(int piece) {
        return new Span(firstRow(firstBatch(piece)), firstRow(firstBatch(piece + 1)));
    }
}
