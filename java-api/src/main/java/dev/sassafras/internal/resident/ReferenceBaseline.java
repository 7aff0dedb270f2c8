package dev.sassafras.internal.resident;

import java.util.BitSet;

/** The baseline of an array of references. */
final class ReferenceBaseline extends Baseline {
    /** What a reference counts as: its usual size on the host. */
    static final int BYTES_EACH = 4;

    private static final int PIECE_LENGTH = 64;

    ReferenceBaseline(KeptObject object) {
        super(object);
    }

    @Override
    int pieces() {
        return (object.length() - 1) / PIECE_LENGTH + 1;
    }

    @Override
    long checkedBytes(BitSet fields) {
        return (long) object.length() * BYTES_EACH;
    }

    @Override
    void record(int piece) {}

    @Override
    int findChange(int piece, BitSet fields, int first, int end) {
        long stop = Math.min(end, (piece + 1L) * PIECE_LENGTH);
        for (int i = Math.max(first, piece * PIECE_LENGTH); i < stop; i++) {
            if (object.hasHostRewired(i)) {
                return i;
            }
        }
        return NO_CHANGE;
    }

    @Override
    void merge(long copy, Faults faults) {
        object.mergeReferences();
    }
}
