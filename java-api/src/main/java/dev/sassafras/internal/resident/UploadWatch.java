package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Slices;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks for forgotten uploads before each launch of one kernel on the same kept objects, and notes what the launch may
 * do to them. A few kilobytes are checked every time. The rest is sampled, and is in doubt until a transfer.
 *
 * <p>The launch's claims must be held. Launches that only read may come at the same time: then they may sample the same
 * piece, which does no harm. Nothing is allocated unless a change is found.
 */
public final class UploadWatch {
    private static final int CHECKED_BYTES = 4 << 10;
    /** Sampling takes one part in so many of a launch's time. */
    private static final int TIME_DIVISOR = 16;

    private static final double GOLDEN_SECTION = 0.6180339887;

    private final Watched[] checked;
    private final Watched[] sampled;
    private final KeptGraph[] graphs;
    private final Pieces pieces;
    /** It has no factor in common with their count, so the samples spread evenly and come to every piece. */
    private final long stride;

    private volatile long nextPiece;
    private volatile long lastLaunchNanos;
    /** The graphs' {@link KeptGraph#doubtsEnded} when the sampled objects were last marked. */
    private volatile long markedAt = -1;

    /** An object that the kernel uses, with the fields that it does if it is no array. */
    public record Watched(KeptObject object, BitSet fields, boolean isWritten) {}

    /** Something that the host has changed. */
    public record Change(KeptObject object, String step) {}

    /** Some places of an object, all of which are looked at before each launch. */
    public record Check(KeptObject object, BitSet fields, long first, long end) {
        /** Whether the host has changed none. */
        public boolean holds() {
            for (int piece = 0; first < end && piece < object.baseline.pieces(); piece++) {
                if (object.baseline.findChange(piece, fields, first, end) != Baseline.NO_CHANGE) {
                    return false;
                }
            }
            return true;
        }
    }

    /** The objects that are nearest to the kernel come first. The graphs are their homes. */
    public UploadWatch(List<Watched> all, KeptGraph[] graphs) {
        BitSet isChecked = chooseChecked(all);
        this.checked = isChecked.stream().mapToObj(all::get).toArray(Watched[]::new);
        this.sampled = IntStream.range(0, all.size())
                .filter(i -> !isChecked.get(i))
                .mapToObj(all::get)
                .toArray(Watched[]::new);
        this.graphs = graphs;
        this.pieces = new Pieces(sampled.length, i -> sampled[i].object);
        this.stride = strideFor(pieces.count());
        // A kernel that changes references has a new watch for each launch.
        this.nextPiece = sampled.length == 0 ? 0 : ThreadLocalRandom.current().nextLong(pieces.count());
    }

    /** Returns null if it finds none. The launch began at {@code start}. */
    public Change findChange(Extent[] extents, long start) {
        for (Watched watched : checked) {
            for (int piece = 0, count = watched.object().baseline.pieces(); piece < count; piece++) {
                Change change = findChange(watched, piece, extents);
                if (change != null) {
                    return change;
                }
            }
        }
        return sampled.length == 0 ? null : sample(extents, start);
    }

    public Stream<Check> checks(Extent[] extents) {
        return Arrays.stream(checked).map(watched -> {
            Extent extent = Extent.find(extents, watched.object());
            return extent == null
                    ? new Check(
                            watched.object(),
                            watched.fields(),
                            0,
                            watched.object().length())
                    : new Check(watched.object(), watched.fields(), extent.usedFirst, extent.usedEnd);
        });
    }

    /** Call this before the kernel starts, since one that fails may have read and written too. */
    public void noteUse(Extent[] extents) {
        for (Watched watched : checked) {
            noteWrites(watched, Extent.find(extents, watched.object()));
        }
        if (sampled.length == 0) {
            return;
        }
        long doubtsEnded = 0;
        for (KeptGraph graph : graphs) {
            doubtsEnded += graph.doubtsEnded;
        }
        if (doubtsEnded != markedAt) {
            mark(extents);
            markedAt = doubtsEnded;
        }
        for (Extent extent : extents) {
            if (!isChecked(extent.array)) {
                extent.array.baseline.doubt(null, extent.usedFirst, extent.usedEnd);
                extent.array.baseline.noteWritten(extent.writtenFirst, extent.writtenEnd);
            }
        }
    }

    public void noteEnd(long start) {
        if (sampled.length > 0) {
            lastLaunchNanos = System.nanoTime() - start;
        }
    }

    private void mark(Extent[] extents) {
        Slices.forEach(Arrays.asList(sampled), watched -> {
            if (Extent.find(extents, watched.object()) == null) {
                watched.object()
                        .baseline
                        .doubt(watched.fields(), 0, watched.object().length());
                noteWrites(watched, null);
            }
        });
    }

    /** It stays at a piece that has changed, so that every launch is refused until the upload. */
    private Change sample(Extent[] extents, long start) {
        long now = System.nanoTime();
        long end = now + Math.max(lastLaunchNanos, now - start) / TIME_DIVISOR;
        long number = nextPiece;
        long left = pieces.count();
        Change change;
        do {
            int owner = pieces.ownerOf(number);
            change = findChange(sampled[owner], pieces.pieceOf(owner, number), extents);
            number = change == null ? (number + stride) % pieces.count() : number;
        } while (change == null && --left > 0 && System.nanoTime() - end < 0);
        nextPiece = number;
        return change;
    }

    private boolean isChecked(KeptObject object) {
        for (Watched watched : checked) {
            if (watched.object() == object) {
                return true;
            }
        }
        return false;
    }

    private static Change findChange(Watched watched, int piece, Extent[] extents) {
        KeptObject object = watched.object();
        Extent extent = Extent.find(extents, object);
        long first = extent == null ? 0 : extent.usedFirst;
        long end = extent == null ? object.length() : extent.usedEnd;
        long place = first < end ? object.baseline.findChange(piece, watched.fields(), first, end) : Baseline.NO_CHANGE;
        return place == Baseline.NO_CHANGE ? null : new Change(object, object.baseline.step(place));
    }

    private static void noteWrites(Watched watched, Extent extent) {
        if (extent != null) {
            watched.object().baseline.noteWritten(extent.writtenFirst, extent.writtenEnd);
        } else if (watched.isWritten()) {
            watched.object().baseline.noteWritten(0, watched.object().length());
        }
    }

    /** Prefers the objects of rare classes, and then small ones: they tend to be settings, which hosts change. */
    private static BitSet chooseChecked(List<Watched> all) {
        record Candidate(int index, KeptType type, long bytes) {}
        List<Candidate> candidates = new ArrayList<>();
        Map<KeptType, Integer> counts = new HashMap<>();
        for (int i = 0; i < Math.min(all.size(), CHECKED_BYTES); i++) {
            KeptObject object = all.get(i).object();
            candidates.add(new Candidate(
                    i, object.type, object.baseline.checkedBytes(all.get(i).fields())));
            counts.merge(object.type, 1, Integer::sum);
        }
        candidates.sort(Comparator.comparing((Candidate candidate) -> counts.get(candidate.type()))
                .thenComparingLong(Candidate::bytes));
        BitSet chosen = new BitSet();
        long room = CHECKED_BYTES;
        for (Candidate candidate : candidates) {
            if (candidate.bytes() <= room) {
                room -= candidate.bytes();
                chosen.set(candidate.index());
            }
        }
        return chosen;
    }

    private static long strideFor(long count) {
        long stride = Math.max(1, (long) (count * GOLDEN_SECTION));
        while (!BigInteger.valueOf(stride).gcd(BigInteger.valueOf(count)).equals(BigInteger.ONE)) {
            stride++;
        }
        return stride;
    }
}
