package dev.sassafras.internal.resident;

/** The elements of one kept array that a launch may use, and may store to. A repeated launch fills it again. */
public final class Extent {
    public static final Extent[] NONE = {};

    final KeptObject array;

    int usedFirst;
    int usedEnd;
    int writtenFirst;
    int writtenEnd;

    public Extent(KeptObject array) {
        this.array = array;
    }

    public void clear() {
        usedFirst = array.length();
        writtenFirst = usedFirst;
        usedEnd = 0;
        writtenEnd = 0;
    }

    /** Adds the elements from one to another, as far as the array has them. */
    public void add(long least, long most, boolean isWritten) {
        int first = (int) Math.max(0, least);
        int end = (int) Math.min(array.length(), most + 1);
        if (first < end) {
            usedFirst = Math.min(usedFirst, first);
            usedEnd = Math.max(usedEnd, end);
            writtenFirst = isWritten ? Math.min(writtenFirst, first) : writtenFirst;
            writtenEnd = isWritten ? Math.max(writtenEnd, end) : writtenEnd;
        }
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
