package dev.sassafras.internal.resident;

import dev.sassafras.internal.footprint.Span;

/** The elements of one kept array that a launch may use, and may store to. A repeated launch fills it again. */
public final class Extent {
    public static final Extent[] NONE = {};

    public final KeptObject array;

    long usedFirst;
    long usedEnd;
    long writtenFirst;
    long writtenEnd;

    public Extent(KeptObject array) {
        this.array = array;
    }

    /** Both lie within the array. */
    public void set(Span used, Span written) {
        usedFirst = used.isEmpty() ? array.length() : used.first();
        usedEnd = used.isEmpty() ? 0 : used.end();
        writtenFirst = written.isEmpty() ? array.length() : written.first();
        writtenEnd = written.isEmpty() ? 0 : written.end();
    }

    /** Returns null if any element of that object may be used. */
    static Extent find(Extent[] extents, KeptObject object) {
        for (Extent extent : extents) {
            if (extent.array == object) {
                return extent;
            }
        }
        return null;
    }
}
