package dev.sassafras.internal.compiled;

import dev.sassafras.internal.commit.Survivors;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;

/**
 * A heap as the device's collector needs it: the COLLECTOR_ words, a record for each arena, the bitmaps, the arenas,
 * and the reserve from which threads that need more than the others take it.
 */
final class Arenas {
    private static final int SPAN = Abi.ARENA_ALIGNMENT;
    private static final int BYTES_FOR_BITMAP_BYTE = Long.SIZE;
    private static final int RESERVE_PART = 4;
    /** Records are kept for arenas of this size, so that they take little of a small heap. */
    private static final int SMALL_ARENA_BYTES = 2048;

    /**
     * How many threads may have arenas.
     *
     * @param together the number must be a multiple of this, since so many wait for each other
     * @param canPause whether the threads can stop between indices, for the host to collect
     */
    record Concurrency(int together, int most, boolean canPause) {}

    final LaunchResources resources;
    final Concurrency concurrency;
    final long bytes;

    private final DeviceStream stream;
    private final long collector;
    private final int sites;
    private final int capacity;
    /** These are distances from the collector's words. */
    private final long records;

    private final long bitmaps;
    private final long bitmapBytes;
    private final long first;
    /** The address of a copy of all that comes before the bitmaps. */
    private final long staging;

    private int count;
    private long share;
    private long reserve;

    Arenas(LaunchResources resources, long start, long heapBytes, int sites, Concurrency concurrency) {
        this.resources = resources;
        this.concurrency = concurrency;
        this.stream = resources.stream();
        this.sites = sites;
        this.collector = Layout.align(start, SPAN);
        this.bytes = start + heapBytes - collector & -SPAN;
        this.capacity = inGroups(Math.min(concurrency.most(), bytes / SMALL_ARENA_BYTES));
        this.records = Abi.COLLECTOR_SITES + (long) sites * Long.BYTES;
        this.bitmaps = Layout.align(records + (long) capacity * Abi.ARENA_BYTES, SPAN);
        this.bitmapBytes = bytes / BYTES_FOR_BITMAP_BYTE;
        boolean isStressed = resources.heapSettings().isStressed();
        this.first = Layout.align(bitmaps + bitmapBytes * (isStressed ? 3 : 2), SPAN);
        this.staging = resources.allocateStaging(bitmaps);
        Raw.setMemory(staging, records, (byte) 0);
        set(Abi.COLLECTOR_BYTES, bytes);
        set(Abi.COLLECTOR_ARENAS, collector + records);
        set(Abi.COLLECTOR_PUBLISHED, bitmap(0) - collector / BYTES_FOR_BITMAP_BYTE);
        set(Abi.COLLECTOR_OCCUPIED, bitmap(1) - collector / BYTES_FOR_BITMAP_BYTE);
        set(Abi.COLLECTOR_UNPOISONED, isStressed ? bitmap(2) - collector / BYTES_FOR_BITMAP_BYTE : 0);
    }

    long collector() {
        return collector;
    }

    /** The room for objects, which is negative if the tables alone are too large. */
    long room() {
        return bytes - first;
    }

    int count() {
        return count;
    }

    /** The free bytes of each arena when they were laid out. */
    long share() {
        return share;
    }

    /** How many arenas of at least this size there can be, beside the objects that are alive; never none. */
    int countFor(long arenaBytes, long liveBytes) {
        long free = room() - liveBytes;
        return inGroups(Math.min(capacity, (free - free / RESERVE_PART) / arenaBytes));
    }

    /**
     * Shares out the free memory evenly.
     *
     * @param survivors null while the heap is empty
     * @param budgetShift a thread pauses once it has published its share, divided by 2 to this power
     */
    void layOut(int arenas, Survivors survivors, int budgetShift) {
        long free = room() - (survivors == null ? 0 : survivors.bytes());
        count = arenas;
        share = (free - (count == 1 ? 0 : free / RESERVE_PART)) / count & -SPAN;
        // Lanes at the same place in their arenas would otherwise compete for one set of the cache.
        share -= count > 1 && share > 0 && share % (2 * SPAN) == 0 ? SPAN : 0;
        boolean poisons = survivors != null && resources.heapSettings().isStressed();
        long end = first;
        long taken = 0;
        for (int arena = 0; arena < count; arena++) {
            long start = end;
            if (survivors == null) {
                end += share;
            }
            for (; survivors != null && taken < share * (arena + 1) && end < bytes; end += SPAN) {
                taken += SPAN - survivors.bytesInSpan(end);
            }
            long record = records + (long) arena * Abi.ARENA_BYTES;
            set(record + Abi.ARENA_START, collector + start);
            set(record + Abi.ARENA_END, collector + end);
            set(record + Abi.ARENA_CAPACITY, share);
            set(record + Abi.ARENA_FLOOR, collector + start);
            set(record + Abi.ARENA_TOUCHED, collector + start);
            set(record + Abi.ARENA_BUDGET, share >> budgetShift);
            set(record + Abi.ARENA_TURN, 0);
            set(record + Abi.ARENA_DEAD_END, poisons ? collector + end : 0);
        }
        reserve = end;
        set(Abi.COLLECTOR_ARENA_COUNT, count);
        set(Abi.COLLECTOR_TOUCHED, 0);
        if (survivors == null) {
            stream.zero(bitmap(0), first - bitmaps);
            stream.upload(collector, staging, records);
        } else {
            stream.upload(bitmap(0), survivors.bitmap(), bitmapBytes);
            stream.copy(bitmap(1), bitmap(0), bitmapBytes);
        }
        stream.upload(collector + records, staging + records, (long) count * Abi.ARENA_BYTES);
        stream.finish();
    }

    /** Threads forget what they took from the reserve when they end. The bitmaps protect what they published there. */
    void upload() {
        set(Abi.COLLECTOR_RESERVE, collector + reserve);
        stream.upload(collector, staging, Abi.COLLECTOR_SITES);
    }

    void download() {
        stream.download(staging, collector, Abi.COLLECTOR_SITES);
        stream.finish();
    }

    /** How much the threads have touched since the arenas were laid out. */
    long touchedBytes() {
        return word(Abi.COLLECTOR_TOUCHED) + Math.min(word(Abi.COLLECTOR_RESERVE) - collector, bytes) - reserve;
    }

    /** Returns -1 if there is no sample. */
    int busiestSite() {
        if (count == 0) {
            return -1;
        }
        stream.download(staging, collector, records);
        stream.finish();
        int busiest = -1;
        long most = 0;
        for (int site = 0; site < sites; site++) {
            long samples = word(Abi.COLLECTOR_SITES + (long) site * Long.BYTES);
            if (samples > most) {
                busiest = site;
                most = samples;
            }
        }
        return busiest;
    }

    /** This and the next are for the copy of the COLLECTOR_ words. */
    long word(long offset) {
        return Raw.getLong(null, staging + offset);
    }

    void set(long offset, long value) {
        Raw.putLong(null, staging + offset, value);
    }

    private long bitmap(int number) {
        return collector + bitmaps + number * bitmapBytes;
    }

    private int inGroups(long threads) {
        return (int) Math.max(1, threads / concurrency.together()) * concurrency.together();
    }
}
