package dev.sassafras.internal.resident;

import java.util.BitSet;

/**
 * What one kept object held when the host and the device last agreed on it, and how launches have used it since. A
 * side that differs from the baseline has been written to.
 *
 * <p>A <i>place</i> is the number of a field or the index of an element. Places are given as a set of fields and a
 * range: an array has no such set, and an instance counts as one element. A <i>piece</i> is about a kilobyte of places.
 */
abstract class Baseline {
    static final int NO_CHANGE = -1;

    final KeptObject object;

    /** The places in doubt: a launch may have used them without looking at the host's. The set is shared. */
    BitSet doubtedFields;

    long doubtedFirst;
    long doubtedEnd;
    /** The places that a kernel may have stored to since they last came down. */
    long writtenFirst;

    long writtenEnd;

    Baseline(KeptObject object) {
        this.object = object;
    }

    /** An array of primitives is copied up to this size, and digested above it. The result is still blank. */
    static Baseline of(KeptObject object, long mostCopiedBytes) {
        return object.type.isPrimitiveArray && object.elementBytes() > mostCopiedBytes
                ? new DigestedBaseline(object)
                : new CopiedBaseline(object);
    }

    abstract int pieces();

    /** What it costs to check these fields or all elements, or the largest {@code long} if that cannot be exact. */
    abstract long checkedBytes(BitSet fields);

    /**
     * Takes the host's numbers, and returns false if they are surely the same as before. References need no record while
     * they are the mirror's.
     */
    abstract boolean record(int piece);

    /** Returns one of these places in the piece that the host has changed, or {@link #NO_CHANGE}. Allocates nothing. */
    abstract long findChange(int piece, BitSet fields, long first, long end);

    /**
     * Stores what kernels have changed, but for places that the host has changed too, since the host's write is the
     * later one unless it is in doubt. The device's values are then the baseline.
     *
     * @param copy the address of a copy of the device's object, if it has numbers
     */
    abstract void merge(long copy, Faults faults);

    /** A place in Java's notation. */
    String step(long place) {
        return object.step((int) place);
    }

    /** Whether the host has changed no place. */
    final boolean isAsOnHost() {
        BitSet fields = new BitSet();
        fields.set(0, object.type.fields.length);
        for (int piece = 0; piece < pieces(); piece++) {
            if (findChange(piece, fields, 0, object.length()) != NO_CHANGE) {
                return false;
            }
        }
        return true;
    }

    final boolean isDoubted() {
        return doubtedFirst < doubtedEnd;
    }

    final boolean isWritten() {
        return writtenFirst < writtenEnd;
    }

    /** Launches that only read may call this at the same time. */
    final synchronized void doubt(BitSet fields, long first, long end) {
        if (first < end) {
            doubtedFields = object.type.union(doubtedFields, fields);
            doubtedFirst = isDoubted() ? Math.min(doubtedFirst, first) : first;
            doubtedEnd = Math.max(doubtedEnd, end);
            object.chunk.noteDoubt();
        }
    }

    final void noteWritten(long first, long end) {
        if (first < end) {
            writtenFirst = isWritten() ? Math.min(writtenFirst, first) : first;
            writtenEnd = Math.max(writtenEnd, end);
        }
    }

    final void endDoubt() {
        doubtedFields = null;
        doubtedFirst = 0;
        doubtedEnd = 0;
    }

    void endWritten() {
        writtenFirst = 0;
        writtenEnd = 0;
    }
}
