package dev.sassafras.internal.footprint;

import dev.sassafras.internal.jni.Footprint;
import java.util.ArrayList;
import java.util.List;

/** Which elements of one array the rows of a launch touch. */
public final class Elements {
    private final IndexSpace space;
    private final Span all;
    private final List<Access> accesses = new ArrayList<>();

    /** The index is null if it may be any. */
    private record Access(Sum index, boolean reads, boolean writes, boolean always) {}

    /** The accesses must be all that the kernel makes to the array. */
    public Elements(IndexSpace space, int length, List<Footprint.ElementAccess> accesses) {
        this.space = space;
        this.all = new Span(0, length);
        for (Footprint.ElementAccess access : accesses) {
            Sum index = space.evaluate(access.index());
            this.accesses.add(new Access(index, access.reads(), access.writes(), access.always() && index != null));
        }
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
                long run = 1;
                while (isAlwaysWritten(access.index, run)) {
                    run++;
                }
                Span starts = access.index.over(box);
                if (access.index.isDense(box, run)
                        && new Span(starts.first(), starts.end() + run - 1).contains(written(rows))) {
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
            long own = access.index == null ? 0 : space.stepBetweenRows(access.index);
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

    private boolean isAlwaysWritten(Sum index, long distance) {
        for (Access access : accesses) {
            if (access.always && access.index.base() == index.base() + distance && access.index.isParallelTo(index)) {
                return true;
            }
        }
        return false;
    }

    private Span hull(Span rows, boolean ofWrites) {
        Span[] box = space.box(rows);
        Span hull = Span.EMPTY;
        for (Access access : accesses) {
            if (!rows.isEmpty() && (access.writes || !ofWrites)) {
                hull = hull.hull(access.index == null ? all : access.index.over(box));
            }
        }
        return hull;
    }
}
