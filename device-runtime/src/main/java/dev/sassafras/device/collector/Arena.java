package dev.sassafras.device.collector;

import static dev.sassafras.device.collector.Worker.get;
import static dev.sassafras.device.collector.Worker.set;
import static dev.sassafras.device.collector.Worker.setting;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Stopping;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** Allocates in the holes of a thread's arena. When none is left it collects, then takes from the reserve. */
@Unchecked
final class Arena {
    /** How far beyond a request it looks for the end of a hole. */
    private static final int LOOKAHEAD_BYTES = 4096;
    /** A larger object that does not fit at the cursor is placed further on, and marked at once. */
    private static final int SMALL_BYTES = 256;
    /**
     * The stress mode collects at every allocation while an index's objects take no more than this. Beyond, it waits
     * for a part of the rest to be allocated, or a long list would take quadratic time.
     */
    private static final int STRESS_BYTES = 32 << 10;

    private static final int STRESS_SHIFT = 6;
    /** As a reference it leads nowhere, and as a type id to no row. */
    private static final long POISON = 0x7bad7bad7bad7badL;

    private Arena() {}

    @AlwaysInline
    static long allocate(long worker, long bytes, int site, long roots) {
        long before = get(worker, Worker.ALLOCATED);
        long samples = (before & (1 << Abi.SITE_SAMPLE_SHIFT) - 1) + bytes >>> Abi.SITE_SAMPLE_SHIFT;
        if (samples != 0) {
            Raw.getAndAdd(Worker.collector(), Abi.COLLECTOR_SITES + site * Long.BYTES, samples);
        }
        set(worker, Worker.ALLOCATED, before + bytes);
        long address = get(worker, Worker.CURSOR);
        if (Raw.anyLane(address + bytes > get(worker, Worker.HOLE_END))) {
            return findRoom(worker, bytes, roots);
        }
        set(worker, Worker.CURSOR, address + bytes);
        return zero(address, bytes);
    }

    @AlwaysInline
    private static long zero(long start, long bytes) {
        long offset = 0;
        do {
            Raw.store(start + offset, 0, 0L);
            offset += Long.BYTES;
        } while (offset < bytes);
        return start;
    }

    /** Frees all private objects. Most indices have marked none, and then moving the cursor back is all it takes. */
    @AlwaysInline
    static void endIndex(long worker) {
        long allocated = get(worker, Worker.ALLOCATED);
        long used = allocated - get(worker, Worker.ALLOCATED_BEFORE_INDEX);
        long published = get(worker, Worker.PUBLISHED);
        long need = get(worker, Worker.INDEX_NEED);
        long top = Math.max(get(worker, Worker.CURSOR), get(worker, Worker.FAR_CURSOR));
        long marksEnd = get(worker, Worker.MARKS_END);
        if (marksEnd != 0) {
            collect(worker, Abi.ROOTS_END);
        }
        set(worker, Worker.TOUCHED, Math.max(get(worker, Worker.TOUCHED), Math.max(top, marksEnd)));
        set(worker, Worker.NEED, Math.max(get(worker, Worker.NEED), need != 0 ? need + published : used));
        set(worker, Worker.BUDGET, get(worker, Worker.BUDGET) - published);
        set(worker, Worker.ALLOCATED_BEFORE_INDEX, allocated);
        set(worker, Worker.PUBLISHED, 0);
        set(worker, Worker.INDEX_NEED, 0);
        set(worker, Worker.MARKS_END, 0);
        // Once published objects fill most of the way here, later indices start behind them.
        long floor = get(worker, Worker.FLOOR);
        startAt(worker, top - floor > 4 * used + LOOKAHEAD_BYTES ? top : floor);
    }

    @AlwaysInline
    private static void startAt(long worker, long floor) {
        set(worker, Worker.FLOOR, floor);
        set(worker, Worker.CURSOR, floor);
        set(worker, Worker.FAR_CURSOR, 0);
        set(worker, Worker.HOLE_END, 0);
    }

    /** The lanes of a warp come here together. One that collects alone would keep the others waiting just as long. */
    @NeverInline
    private static long findRoom(long worker, long bytes, long roots) {
        long unpoisoned = setting(Abi.COLLECTOR_UNPOISONED);
        long address = nextHole(worker, bytes);
        long gained = get(worker, Worker.ALLOCATED) - get(worker, Worker.ALLOCATED_BEFORE_COLLECTION);
        long capacity = get(worker, Worker.CAPACITY);
        long earlierNeed = get(worker, Worker.INDEX_NEED);
        boolean isFull = address == 0;
        boolean hasGainedLittle = gained < capacity >> 2;
        long extent = get(worker, Worker.MARKS_END) - get(worker, Worker.FLOOR);
        boolean isStressed = unpoisoned != 0 & gained << STRESS_SHIFT >= extent - STRESS_BYTES;
        // Collecting early keeps small objects together, and the rest of the arena whole for large ones.
        boolean isLastResort = setting(Abi.COLLECTOR_IS_LAST_RESORT) != 0;
        boolean isDue = isLastResort & gained > Math.max((capacity >> 2) - earlierNeed, earlierNeed >> 1);
        long need = bytes;
        if (Raw.anyLane(isFull) & !hasGainedLittle | isFull | isDue | isStressed) {
            need += collect(worker, roots);
            Raw.getAndAdd(Worker.collector(), Abi.COLLECTOR_COLLECTIONS, 1);
            set(worker, Worker.INDEX_NEED, Math.max(earlierNeed, need));
            startAt(worker, get(worker, isFull | unpoisoned == 0 ? Worker.SEGMENTS : Worker.FLOOR));
            // With so little to gain from each collection, it is quicker to start again with fewer threads.
            if (isFull & hasGainedLittle & earlierNeed != 0 & unpoisoned == 0
                    && !grow(worker, bytes)
                    && gained < capacity >> 3 & !isLastResort) {
                giveUp(need);
            }
            address = 0;
        }
        while (address == 0 && (address = nextHole(worker, bytes)) == 0) {
            if (!grow(worker, bytes)) {
                giveUp(need);
            }
        }
        long end = address + bytes;
        if (bytes > SMALL_BYTES & address != get(worker, Worker.CURSOR)) {
            // If the cursor followed, results would come to lie behind large objects, and break up their room.
            Bitmaps.cover(setting(Abi.COLLECTOR_OCCUPIED), address, end);
            set(worker, Worker.MARKS_END, Math.max(get(worker, Worker.MARKS_END), end));
            set(worker, Worker.FAR_CURSOR, end);
            set(worker, Worker.HOLE_END, 0);
        } else {
            set(worker, Worker.CURSOR, end);
        }
        if (unpoisoned != 0) {
            set(worker, Worker.HOLE_END, 0);
            Bitmaps.cover(unpoisoned, address, end);
        }
        return zero(address, bytes);
    }

    /** Returns the first hole from the cursor on that is large enough, and notes its end; or returns 0. */
    @NeverInline
    private static long nextHole(long worker, long bytes) {
        long occupied = setting(Abi.COLLECTOR_OCCUPIED);
        long from = Math.max(get(worker, Worker.CURSOR), bytes > SMALL_BYTES ? get(worker, Worker.FAR_CURSOR) : 0);
        int segment = Worker.SEGMENTS;
        do {
            long start = Math.max(from, get(worker, segment));
            long limit = get(worker, segment + Long.BYTES);
            long end = start;
            while (end < limit && end - start < bytes + LOOKAHEAD_BYTES) {
                long bits = Bitmaps.word(occupied, end) >>> Bitmaps.place(end);
                if (bits == 0) {
                    end = (end | Bitmaps.SPAN - 1) + 1;
                    continue;
                }
                int free = Long.numberOfTrailingZeros(bits);
                end += free * Long.BYTES;
                if (end - start >= bytes) {
                    break;
                }
                end += Long.numberOfTrailingZeros(~(bits >>> free)) * Long.BYTES;
                start = end;
            }
            if (end - start >= bytes) {
                set(worker, Worker.HOLE_END, end);
                return start;
            }
            segment += Worker.SEGMENT_BYTES;
        } while (segment < get(worker, Worker.SEGMENTS_END));
        return 0;
    }

    /** Leaves only published and live objects occupied, and returns the size of the latter. */
    @NeverInline
    private static long collect(long worker, long roots) {
        set(worker, Worker.ALLOCATED_BEFORE_COLLECTION, get(worker, Worker.ALLOCATED));
        set(worker, Worker.MARKS_END, Math.max(get(worker, Worker.MARKS_END), get(worker, Worker.CURSOR)));
        sweepBitmaps(worker, 0);
        long alive = Tracer.mark(worker, roots);
        long unpoisoned = setting(Abi.COLLECTOR_UNPOISONED);
        if (unpoisoned != 0) {
            sweepBitmaps(worker, unpoisoned);
        }
        return alive;
    }

    /** Wherever private objects may lie, forgets their marks; or, given that bitmap, poisons those that have none. */
    @NeverInline
    private static void sweepBitmaps(long worker, long unpoisoned) {
        long occupied = setting(Abi.COLLECTOR_OCCUPIED);
        int segment = Worker.SEGMENTS;
        do {
            long start = Math.max(get(worker, Worker.FLOOR), get(worker, segment)) & -Bitmaps.SPAN;
            long end = Math.min(get(worker, Worker.MARKS_END), get(worker, segment + Long.BYTES));
            for (long span = start; span < end; span += Bitmaps.SPAN) {
                if (unpoisoned == 0) {
                    Bitmaps.setWord(occupied, span, Bitmaps.word(setting(Abi.COLLECTOR_PUBLISHED), span));
                    continue;
                }
                long before = Bitmaps.word(unpoisoned, span);
                long dead = before & ~Bitmaps.word(occupied, span);
                Bitmaps.setWord(unpoisoned, span, before ^ dead);
                for (; dead != 0; dead &= dead - 1) {
                    Raw.store(span, Long.numberOfTrailingZeros(dead) * Long.BYTES, POISON);
                }
            }
            segment += Worker.SEGMENT_BYTES;
        } while (segment < get(worker, Worker.SEGMENTS_END));
    }

    /** Doubles the thread's room, or adds enough for the request. Returns whether the reserve had that much. */
    @NeverInline
    private static boolean grow(long worker, long bytes) {
        long capacity = get(worker, Worker.CAPACITY);
        long added = Math.max(bytes, capacity) + Bitmaps.SPAN - 1 & -Bitmaps.SPAN;
        long segment = get(worker, Worker.SEGMENTS_END);
        long start = Raw.getAndAdd(Worker.collector(), Abi.COLLECTOR_RESERVE, added);
        if (segment == Abi.WORKER_BYTES | start + added > Worker.collector() + setting(Abi.COLLECTOR_BYTES)) {
            return false;
        }
        set(worker, segment, start);
        set(worker, segment + Long.BYTES, start + added);
        set(worker, Worker.SEGMENTS_END, segment + Worker.SEGMENT_BYTES);
        set(worker, Worker.CAPACITY, capacity + added);
        return true;
    }

    @NeverInline
    private static void giveUp(long need) {
        Raw.getAndMax(Worker.collector(), Abi.COLLECTOR_UNMET_NEED, need);
        Stopping.rerun(Abi.RERUN_HEAP);
    }
}
