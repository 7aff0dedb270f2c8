package dev.sassafras.internal.columns;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Results;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.Placed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A map's results: a column of references that never goes up, and from which all cores make the list. Nobody else has
 * that list yet, so it is filled before the launch is sure to count.
 *
 * <p>Where no index can reach another's new objects, a piece's results are made while later pieces run. They come as
 * {@link ResultFields} if they are like the last, and else with the stretch of the heap that the piece's kernel took.
 */
final class ResultColumn implements Placed {
    /** A stretch with fewer results in it comes a page at a time. */
    private static final long MOST_BYTES_A_RESULT = 16 << 10;

    private static final int SAMPLES = 64;

    private final Results results;
    private final ResultList list;
    private final Partition pieces;
    private final Guess guess;
    private final long address;
    private final Slabs staging;
    private final ArrayDeque<Parcel> unmade = new ArrayDeque<>();
    private final ArrayDeque<Span> idleBuffers = new ArrayDeque<>();

    /** Null unless the running piece's results are expected so. */
    private Parcel expected;

    /** So many of the unmade have come. */
    private int arrived;

    private long bytesDownloaded;

    /** The class that a kernel's next results are likely to have. A race at worst costs time. */
    static final class Guess {
        private final TransferPlan plan;
        private volatile TypePlan type;

        /** After a wrong guess, so many pieces go without. */
        private volatile int pause;

        Guess(TransferPlan plan) {
            this.plan = plan;
        }
    }

    /**
     * What comes down for some rows: their fields, or else their references and perhaps a stretch of the heap.
     *
     * @param heap null for the whole heap
     * @param copy that of the stretch, or 0 if it is fetched as it is needed
     */
    private record Parcel(Span rows, ResultFields fields, long references, Span heap, long copy, List<Span> buffers) {}

    ResultColumn(Results results, LaunchMemory memory, Partition pieces, Guess guess) {
        this.results = results;
        this.list = new ResultList(pieces);
        this.pieces = pieces;
        this.guess = guess;
        this.staging = new Slabs(memory, true);
        this.address = memory.allocate(Abi.ARRAY_DATA + (long) pieces.rows() * Long.BYTES) + Abi.ARRAY_DATA;
    }

    void moveTo(LaunchMemory memory) {
        staging.memory = memory;
    }

    void beginAttempt(boolean leavesGaps) {
        unmade.clear();
        arrived = 0;
        if (leavesGaps) {
            staging.memory.stream().zero(address, (long) pieces.rows() * Long.BYTES);
        }
    }

    /** Call this once a piece is queued, with all of the heap that it may use. */
    void whileRunning(Span rows, Span heap, Arrivals arrivals) {
        // A GPU copies behind the kernel. The processor would wait for it, with no limit.
        expected = staging.memory.isHosts() ? null : fetch(rows, heap, guess.type);
        makeArrived(arrivals);
    }

    /** Call this once it has ended, with the stretch that it took. */
    void afterRunning(Span rows, Span stretch) {
        Parcel parcel = receive(expected != null ? expected : fetch(rows, stretch, guess.type), stretch, true);
        arrived = unmade.size() + (parcel.fields != null ? 1 : 0);
        unmade.add(parcel.fields != null ? parcel : withStretch(parcel, stretch));
    }

    /** @param areApart whether no two results lead to the same new object */
    void makeRest(Arrivals arrivals, boolean areApart) {
        if (unmade.isEmpty()) {
            Span heap = arrivals.heapSpan();
            make(
                    receive(fetch(new Span(0, pieces.rows()), heap, areApart ? guess.type : null), heap, areApart),
                    arrivals,
                    areApart);
        } else {
            makeArrived(arrivals);
            staging.memory.stream().finish();
            arrived = unmade.size();
            makeArrived(arrivals);
        }
        results.set(list.join());
    }

    long bytesDownloaded() {
        return bytesDownloaded;
    }

    @Override
    public long address() {
        return address - Abi.ARRAY_DATA;
    }

    @Override
    public boolean takesReferences() {
        return true;
    }

    @Override
    public void forEachRoots(Range visitor) {
        visitor.accept(address, (long) pieces.rows() * Long.BYTES);
    }

    /** Queues the rows' fields if they have a type, and else their references. */
    private Parcel fetch(Span rows, Span heap, TypePlan type) {
        List<Span> buffers = new ArrayList<>();
        if (type == null || heap.isEmpty()) {
            Span references = new Span(address + rows.first() * Long.BYTES, address + rows.end() * Long.BYTES);
            return new Parcel(rows, null, download(references, buffers), null, 0, buffers);
        }
        ResultFields fields = new ResultFields(type, rows, take(ResultFields.bytes(type, rows), buffers));
        fields.fetch(staging.memory, staging, address, heap, pieces.batchRows());
        return new Parcel(rows, fields, 0, null, 0, buffers);
    }

    /** Waits for it. It takes the references instead of fields that were not as expected, or the other way round. */
    private Parcel receive(Parcel parcel, Span heap, boolean areApart) {
        staging.memory.stream().finish();
        if (parcel.fields != null ? parcel.fields.areWhole() : !areApart || !learn(parcel, heap)) {
            return parcel;
        } else if (parcel.fields != null) {
            guess.type = null;
            guess.pause = Cargo.PAUSE;
        }
        idleBuffers.addAll(parcel.buffers);
        return receive(fetch(parcel.rows, heap, guess.type), heap, parcel.fields == null && guess.type != null);
    }

    /** Takes the first result's class for the guess, if it may be. */
    private boolean learn(Parcel parcel, Span heap) {
        long first = Raw.getLong(null, parcel.references);
        if (guess.pause > 0 || first < heap.first() || first >= heap.end()) {
            guess.pause = Math.max(0, guess.pause - 1);
            return false;
        }
        long header = download(new Span(first, first + Long.BYTES), parcel.buffers);
        staging.memory.stream().finish();
        TypePlan type = guess.plan.reported(Raw.getInt(null, header + Abi.HEADER_TYPE));
        guess.pause = ResultFields.mayTake(type) ? 0 : Cargo.PAUSE;
        guess.type = ResultFields.mayTake(type) ? type : null;
        return guess.type != null;
    }

    private Parcel withStretch(Parcel parcel, Span stretch) {
        long rows = parcel.rows.length();
        long inside = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            long target = Raw.getLong(null, parcel.references + rows * sample / SAMPLES * Long.BYTES);
            inside += target >= stretch.first() && target < stretch.end() ? 1 : 0;
        }
        boolean isDense = stretch.length() / MOST_BYTES_A_RESULT < inside * rows / SAMPLES;
        long copy = isDense ? download(stretch, parcel.buffers) : 0;
        return new Parcel(parcel.rows, null, parcel.references, stretch, copy, parcel.buffers);
    }

    /** Queues a copy of the device's memory, and returns its address. The processor's is read where it lies. */
    private long download(Span source, List<Span> buffers) {
        if (staging.memory.isHosts() && !TestSwitches.alwaysOverlaps()) {
            return source.first();
        }
        long copy = take(source.length(), buffers);
        staging.memory.stream().download(copy, source.first(), source.length());
        return copy;
    }

    /** Pinning memory is slow, so the pieces share a few buffers. */
    private long take(long bytes, List<Span> buffers) {
        Span buffer = null;
        for (Span idle : idleBuffers) {
            buffer = idle.length() >= bytes && (buffer == null || idle.length() < buffer.length()) ? idle : buffer;
        }
        if (buffer == null || !idleBuffers.remove(buffer)) {
            long start = staging.memory.allocateStaging(bytes + bytes / 16);
            buffer = new Span(start, start + bytes + bytes / 16);
        }
        buffers.add(buffer);
        bytesDownloaded += bytes;
        return buffer.first();
    }

    private void makeArrived(Arrivals all) {
        for (; arrived > 0; arrived--) {
            Parcel parcel = unmade.remove();
            Arrivals arrivals =
                    parcel.heap == null ? all : all.within(parcel.heap.first(), parcel.heap.length(), parcel.copy);
            make(parcel, arrivals, true);
            bytesDownloaded += arrivals == all ? 0 : arrivals.fetchedBytes();
        }
    }

    /** Its rows begin and end with batches. */
    private void make(Parcel parcel, Arrivals arrivals, boolean areApart) {
        int first = (int) (parcel.rows.first() / pieces.batchRows());
        try {
            arrivals.inSlices(
                    (int) ((parcel.rows.length() - 1) / pieces.batchRows() + 1), areApart, (maker, number) -> {
                        int row = pieces.firstRow(first + number);
                        int length = pieces.firstRow(first + number + 1) - row;
                        list.batches[first + number] = parcel.fields != null
                                ? parcel.fields.make(row, length, maker)
                                : maker.resolveAll(
                                        parcel.references + (row - parcel.rows.first()) * Long.BYTES, length);
                    });
            arrivals.makeTraces();
        } catch (OutOfMemoryError e) {
            // Ending the launch needs some of the heap.
            Arrays.fill(list.batches, null);
            throw e;
        }
        idleBuffers.addAll(parcel.buffers);
        if (parcel.fields != null) {
            Mechanism.RESULT_COLUMNS.fire();
        }
    }
}
