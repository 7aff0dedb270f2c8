package dev.sassafras.internal.columns;

import dev.sassafras.internal.commit.Arrivals;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Mechanism;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Results;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.walk.Placed;
import java.util.ArrayDeque;

/**
 * A map's results: a column of references that never goes up, and from which all cores make the list. Nobody else has
 * that list yet, so it is filled before the launch is sure to count.
 *
 * <p>Where no index can reach another's new objects, those of a piece are the stretch of the heap that its kernel took.
 * That comes down in one copy, and is made while later pieces run.
 */
final class ResultColumn implements Placed {
    /** A stretch with fewer results in it comes a page at a time. */
    private static final long MOST_BYTES_A_RESULT = 16 << 10;

    private static final int SAMPLES = 64;

    LaunchMemory memory;

    private final Results results;
    private final ResultList list;
    private final Partition pieces;
    private final long address;
    private final long copy;

    /** One is filled while the other is read. */
    private final long[] buffers = new long[2];

    private final long[] bufferBytes = new long[2];
    private final ArrayDeque<Stretch> unmade = new ArrayDeque<>();
    private int stretches;
    private long guessedBytes;
    private long guessedCopy;
    private long bytesDownloaded;

    /** The copy is 0 if the heap is fetched as it is needed. */
    private record Stretch(Span rows, long start, long bytes, long copy) {}

    ResultColumn(Results results, LaunchMemory memory, Partition pieces) {
        long bytes = (long) pieces.rows() * Long.BYTES;
        this.results = results;
        this.list = new ResultList(pieces);
        this.memory = memory;
        this.pieces = pieces;
        this.address = memory.allocate(Abi.ARRAY_DATA + bytes) + Abi.ARRAY_DATA;
        this.copy = isReadInPlace() ? address : memory.allocateStaging(bytes);
    }

    /** @param collects whether the collector will take every element for a root */
    void beginAttempt(boolean collects) {
        unmade.clear();
        if (collects) {
            memory.stream().zero(address, (long) pieces.rows() * Long.BYTES);
        }
    }

    /**
     * A GPU copies behind the kernel. The processor would wait for it, with no limit.
     *
     * @param guess 0, or how much of the heap from its start is likely to hold the new objects of all rows
     */
    void whileRunning(Span rows, Arrivals arrivals, long start, long guess) {
        if (!memory.isHosts()) {
            fetch(rows);
            guessedBytes = guess;
            guessedCopy = guess == 0 ? 0 : download(start, guess);
        }
        makeEarlier(arrivals);
    }

    /** Queues the copy of the stretch that holds all the new objects of some rows, which have ended. */
    void fetchStretch(Span rows, long start, long bytes) {
        if (memory.isHosts()) {
            fetch(rows);
        }
        long target = copy == address
                ? start
                : bytes <= guessedBytes ? guessedCopy : isDense(rows, start, bytes) ? download(start, bytes) : 0;
        unmade.add(new Stretch(rows, start, bytes, target));
    }

    /** Queues the copy of the rows' references. */
    private void fetch(Span rows) {
        long offset = rows.first() * Long.BYTES;
        if (copy != address && !rows.isEmpty()) {
            memory.stream().download(copy + offset, address + offset, rows.length() * Long.BYTES);
            bytesDownloaded += rows.length() * Long.BYTES;
        }
    }

    /** Queues a copy of a stretch, and returns its address. */
    private long download(long start, long bytes) {
        int buffer = stretches++ % buffers.length;
        if (bufferBytes[buffer] < bytes) {
            bufferBytes[buffer] = bytes + bytes / 8;
            buffers[buffer] = memory.allocateStaging(bufferBytes[buffer]);
        }
        memory.stream().download(buffers[buffer], start, bytes);
        bytesDownloaded += bytes;
        return buffers[buffer];
    }

    /** Makes the results of all stretches but the last, which is the only one that may still be on its way. */
    private void makeEarlier(Arrivals arrivals) {
        while (unmade.size() > 1) {
            make(unmade.remove(), arrivals);
        }
    }

    /** @param areApart whether no two results lead to the same new object */
    void makeRest(Arrivals arrivals, boolean areApart) {
        Mechanism.RESULT_COLUMNS.fire();
        makeEarlier(arrivals);
        Span rest = new Span(0, unmade.isEmpty() ? pieces.rows() : 0);
        fetch(rest);
        memory.stream().finish();
        if (unmade.isEmpty()) {
            make(rest, arrivals, areApart);
        } else {
            make(unmade.remove(), arrivals);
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

    private boolean isReadInPlace() {
        return memory.isHosts() && !TestSwitches.alwaysOverlaps();
    }

    private boolean isDense(Span rows, long start, long bytes) {
        long inside = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            long target = reference(rows.first() + rows.length() * sample / SAMPLES);
            inside += target >= start && target < start + bytes ? 1 : 0;
        }
        return bytes / MOST_BYTES_A_RESULT < inside * rows.length() / SAMPLES;
    }

    private long reference(long row) {
        return Raw.getLong(null, copy + row * Long.BYTES);
    }

    private void make(Stretch stretch, Arrivals all) {
        Arrivals arrivals = all.within(stretch.start, stretch.bytes, stretch.copy);
        make(stretch.rows, arrivals, true);
        bytesDownloaded += arrivals.fetchedBytes();
    }

    /** The rows begin and end with batches. */
    private void make(Span rows, Arrivals arrivals, boolean areApart) {
        int first = (int) (rows.first() / pieces.batchRows());
        arrivals.inSlices((int) ((rows.length() - 1) / pieces.batchRows() + 1), areApart, (maker, number) -> {
            int row = pieces.firstRow(first + number);
            int length = pieces.firstRow(first + number + 1) - row;
            list.batches[first + number] = maker.resolveAll(copy + (long) row * Long.BYTES, length, areApart);
        });
        arrivals.makeTraces();
    }
}
