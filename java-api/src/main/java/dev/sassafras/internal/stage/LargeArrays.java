package dev.sassafras.internal.stage;

import dev.sassafras.internal.footprint.Elements;
import dev.sassafras.internal.footprint.IndexSpace;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.footprint.SpanSet;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import dev.sassafras.internal.launch.Launch;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves the elements of a launch's large arrays, as far as the rows that run need them.
 *
 * <p>Where the kernel is certain to store to every element of a span, that comes back as it is, and goes up only if it
 * is read too. Anything else that may be written is compared with a snapshot. One thread may upload while another
 * notes and stores.
 */
public final class LargeArrays {
    private final List<Mover> movers = new ArrayList<>();
    /** Null if there are no large arrays. */
    private final IndexSpace space;

    private long bytesUploaded;
    private long bytesDownloaded;

    /**
     * @param runsAllRows false if other devices take some
     * @param leavesOut whether single indices may be left out
     */
    public LargeArrays(StagedGraph staged, Launch launch, boolean runsAllRows, boolean leavesOut) {
        Touches touches = staged.placement.largeArrays.isEmpty() ? null : new Touches(staged, launch);
        this.space = touches == null ? null : touches.space;
        for (Placement.LargeArray array : staged.placement.largeArrays) {
            Elements elements = touches.of(array.entry());
            boolean isOverwritten = !leavesOut
                    && (runsAllRows ? elements.isOverwritten(space.rows()) : elements.isOverwrittenRowByRow());
            movers.add(new Mover(staged, array, elements, isOverwritten));
        }
    }

    public boolean isEmpty() {
        return movers.isEmpty();
    }

    public long bytesUploaded() {
        return bytesUploaded;
    }

    public long bytesDownloaded() {
        return bytesDownloaded;
    }

    /** As {@link IndexSpace#isAssured}; there must be large arrays. */
    public boolean isAssured(double maxWork) {
        return space.isAssured(maxWork);
    }

    /** How much these rows need on the device. */
    public long bytesUp(Span rows) {
        long bytes = 0;
        for (Mover mover : movers) {
            bytes += mover.needed(rows).length() * mover.width;
        }
        return bytes;
    }

    /** How much these rows may write. */
    public long bytesDown(Span rows) {
        long bytes = 0;
        for (Mover mover : movers) {
            bytes += mover.elements.written(rows).length() * mover.width;
        }
        return bytes;
    }

    /** Sends what these rows need and is not there yet. A snapshot may still be queued. */
    public void upload(DeviceStream stream, Span rows) {
        for (Mover mover : movers) {
            bytesUploaded += mover.upload(stream, rows);
        }
    }

    /** Notes rows that are run. */
    public void noteRun(Span rows) {
        for (Mover mover : movers) {
            mover.unstored.add(mover.elements.written(rows));
        }
    }

    /** Takes back all that has been run, before another attempt. */
    public void restore(DeviceStream stream) {
        for (Mover mover : movers) {
            mover.restore(stream);
        }
    }

    /** Stores what has been written, and what the pending rows will not write. */
    public void store(DeviceStream stream, Span pendingRows) {
        for (Mover mover : movers) {
            bytesDownloaded += mover.store(stream, pendingRows);
        }
    }

    private static final class Mover {
        final Elements elements;
        final int width;
        final SpanSet unstored = new SpanSet();

        private final Object array;
        private final long address;
        private final long snapshot;
        private final boolean isOverwritten;
        private final boolean isCompared;
        private SpanSet present = new SpanSet();

        Mover(StagedGraph staged, Placement.LargeArray placed, Elements elements, boolean isOverwritten) {
            this.elements = elements;
            this.width = staged.graph.type(placed.entry()).bytes;
            this.array = staged.graph.object(placed.entry());
            this.address = staged.address(placed.entry()) + Abi.ARRAY_DATA;
            this.snapshot = address + placed.snapshotDistance();
            this.isOverwritten = isOverwritten;
            this.isCompared = placed.written() && !isOverwritten;
        }

        /** With what is written, too, or a later upload might undo a store. */
        Span needed(Span rows) {
            return isOverwritten && !elements.isRead() ? Span.EMPTY : elements.touched(rows);
        }

        long upload(DeviceStream stream, Span rows) {
            long bytes = 0;
            for (Span span : present.add(needed(rows))) {
                HostArrays.upload(stream, address, array, span.first(), span.end());
                if (isCompared) {
                    copy(stream, snapshot, address, span);
                }
                bytes += span.length() * width;
            }
            return bytes;
        }

        void restore(DeviceStream stream) {
            for (Span span : unstored.takeOutside(Span.EMPTY)) {
                if (isCompared) {
                    copy(stream, address, snapshot, span);
                }
            }
            if (isOverwritten) {
                present = new SpanSet();
            }
        }

        long store(DeviceStream stream, Span pendingRows) {
            long bytes = 0;
            for (Span span : unstored.takeOutside(elements.written(pendingRows))) {
                if (isOverwritten) {
                    HostArrays.download(stream, array, address, span.first(), span.end());
                    bytes += span.length() * width;
                } else {
                    bytes += HostArrays.writeBack(
                            stream, array, address, snapshot, span.first(), span.end(), elements.grain());
                }
            }
            return bytes;
        }

        private void copy(DeviceStream stream, long target, long source, Span span) {
            stream.copy(target + span.first() * width, source + span.first() * width, span.length() * width);
        }
    }
}
