package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.Footprint;
import java.util.ArrayList;
import java.util.List;

/** Which elements of one array the rows of a launch touch. */
public final class Elements {
    private final IndexSpace space;
    private final Span all;
    private final List<Access> accesses = new ArrayList<>();

    /**
     * It covers {@code size} elements, from {@code step} times its index past the start of {@code within}. The index is null
     * if it may be anywhere in there.
     */
    private record Access(Sum index, int step, int size, Span within, boolean reads, boolean writes, boolean always) {
        Span over(Span[] box, long run) {
            Span starts = index.over(box);
            return new Span(within.first() + starts.first() * step, within.first() + (starts.end() - 1 + run) * step);
        }

        /** How many steps it covers. */
        int run() {
            return size / step;
        }
    }

    /** All accesses that the kernel makes to the array must be added before it is asked anything. */
    public Elements(IndexSpace space, long length) {
        this.space = space;
        this.all = new Span(0, length);
    }

    public void add(Footprint.ElementAccess access) {
        add(access, 1, 1, all);
    }

    /** For native memory, whose elements are bytes, and an access through a view of some of them. */
    public void addWithin(Span view, Footprint.ElementAccess access) {
        add(access, access.stepBytes(), access.bytes(), view);
    }

    public void addAnywhere(Span within, boolean reads, boolean writes) {
        accesses.add(new Access(null, 1, 1, within, reads, writes, false));
    }

    private void add(Footprint.ElementAccess access, int step, int size, Span within) {
        Sum index = space.evaluate(access.index());
        accesses.add(new Access(
                index, step, size, within, access.reads(), access.writes(), access.always() && index != null));
    }

    /** Every store covers whole and aligned runs of so many elements. It is a power of two up to 8. */
    public int grain() {
        long multiples = Long.BYTES;
        for (Access access : accesses) {
            multiples |= access.writes ? access.step | access.within.first() : 0;
        }
        return (int) Long.lowestOneBit(multiples);
    }

    public boolean isRead() {
        for (Access access : accesses) {
            if (access.reads) {
                return true;
            }
        }
        return false;
    }

    /** A span that holds all that these rows may read or write. */
    public Span touched(Span rows) {
        return hull(rows, false).within(all);
    }

    public Span written(Span rows) {
        return hull(rows, true).within(all);
    }

    /** Whether these rows, if they succeed, have stored to every element of {@link #written}. */
    public boolean isOverwritten(Span rows) {
        Span[] box = space.box(rows);
        for (Access access : accesses) {
            if (access.always) {
                long run = access.run();
                for (int more; (more = alwaysWritten(access, run)) > 0; ) {
                    run += more;
                }
                if (access.index.isDense(box, run) && access.over(box, run).contains(written(rows))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether that holds of every span of rows. */
    public boolean isOverwrittenRowByRow() {
        Span first = new Span(0, 1);
        return rowStep() != 0
                && all.contains(hull(space.rows(), true))
                && isOverwritten(first)
                && written(first).length() == Math.abs(rowStep());
    }

    /** If no two rows touch the same element, how far each row's lie from the last one's; else 0. */
    public long rowStep() {
        long step = 0;
        for (Access access : accesses) {
            long own = access.index == null ? 0 : space.stepBetweenRows(access.index) * access.step;
            if (own == 0 || step != 0 && own != step) {
                return 0;
            }
            step = own;
        }
        return ofFirstRow().length() <= Math.abs(step) ? step : 0;
    }

    /** What the first row may touch, even outside the array. */
    public Span ofFirstRow() {
        return hull(new Span(0, 1), false);
    }

    /** For how many steps some store is certain, from so many steps after another. */
    private int alwaysWritten(Access other, long distance) {
        for (Access access : accesses) {
            if (access.always
                    && access.step == other.step
                    && access.within.first() == other.within.first()
                    && access.index.base() == other.index.base() + distance
                    && access.index.isParallelTo(other.index)) {
                return access.run();
            }
        }
        return 0;
    }

    private Span hull(Span rows, boolean ofWrites) {
        Span[] box = space.box(rows);
        Span hull = Span.EMPTY;
        for (Access access : accesses) {
            if (!rows.isEmpty() && (access.writes || !ofWrites)) {
                hull = hull.hull(access.index == null ? access.within : access.over(box, access.run()));
            }
        }
        return hull;
    }
}
