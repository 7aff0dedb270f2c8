package dev.sassafras.device.collector;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Heap;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Types;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/**
 * Covers in a bitmap the private objects that some references lead to: to mark them, or to publish them.
 *
 * <p>The list of objects still to scan runs through their headers, so it needs no memory. Only the thread itself can
 * hold a private object's monitor, so one bit stands for the owner meanwhile, and the rest of that word and of the mark
 * hold the next object's distance from the heap's start.
 */
@Unchecked
final class Tracer {
    private static final long OWNER_BITS = 0xffffffffL;
    private static final long DEPTH_BITS = 0xffffL << 32;
    private static final int MARK_SHIFT = 48;
    /** A distance is a multiple of 8, which leaves its lowest bit free. */
    private static final int WAS_LOCKED = 1;

    private static final int LINK_BITS = Long.SIZE - Abi.ROOTS_IN_FRAME;

    private Tracer() {}

    @NeverInline
    static void beforeStore(long worker, long holder, long value) {
        long published = Worker.setting(Abi.COLLECTOR_PUBLISHED);
        if (!Bitmaps.lacks(published, holder)) {
            long bytes = scan(worker, published, add(worker, published, 0, value));
            Worker.set(worker, Worker.PUBLISHED, Worker.get(worker, Worker.PUBLISHED) + bytes);
        }
    }

    /** Returns the size of the private objects that are alive. */
    @AlwaysInline
    static long mark(long worker, long roots) {
        long occupied = Worker.setting(Abi.COLLECTOR_OCCUPIED);
        long list = 0;
        for (long link = roots; link != Abi.ROOTS_END; link = Raw.loadLocal(frame(link), 0)) {
            for (int alive = (int) (link >>> LINK_BITS); alive != 0; alive &= alive - 1) {
                int slot = Integer.numberOfTrailingZeros(alive) + 1;
                list = add(worker, occupied, list, Raw.loadLocal(frame(link), slot * Long.BYTES));
            }
        }
        return scan(worker, occupied, list);
    }

    @AlwaysInline
    private static long frame(long link) {
        return link & (1L << LINK_BITS) - 1;
    }

    /** Puts the object on a list, unless the bitmap has it. A list is the distance to its first object, or 0. */
    @NeverInline
    private static long add(long worker, long bitmap, long list, long object) {
        if (!Bitmaps.lacks(bitmap, object)) {
            return list;
        }
        long lock = Raw.loadLong(object, Abi.HEADER_LOCK_OWNER);
        Bitmaps.setWord(bitmap, object, Bitmaps.word(bitmap, object) | 1L << Bitmaps.place(object));
        long next = list;
        if ((int) lock != 0) {
            Worker.set(worker, Worker.LOCK_OWNER, lock & OWNER_BITS);
            next |= WAS_LOCKED;
        }
        Raw.store(object, Abi.HEADER_LOCK_OWNER, next & OWNER_BITS | lock & DEPTH_BITS | next >>> 32 << MARK_SHIFT);
        return object - Worker.collector();
    }

    /** Covers the listed objects and all that they lead to, and returns their size. */
    @NeverInline
    private static long scan(long worker, long bitmap, long first) {
        long total = 0;
        for (long list = first; list != 0; ) {
            long object = Worker.collector() + list;
            long row = Types.row(Raw.loadInt(object, Abi.HEADER_TYPE));
            long lock = Raw.loadLong(object, Abi.HEADER_LOCK_OWNER);
            long owner = (lock & WAS_LOCKED) == 0 ? 0 : Worker.get(worker, Worker.LOCK_OWNER);
            Raw.store(object, Abi.HEADER_LOCK_OWNER, lock & DEPTH_BITS | owner);
            list = lock >>> MARK_SHIFT << 32 | lock & OWNER_BITS & ~WAS_LOCKED;

            int size = Raw.constantInt(row, Abi.ROW_SIZE);
            boolean isArray = size < Abi.HEADER_BYTES;
            long bytes = isArray ? Heap.arrayBytes(Raw.loadInt(object, Abi.ARRAY_LENGTH), size) : size;
            total += bytes;
            Bitmaps.cover(bitmap, object, object + bytes);
            if (bitmap != Worker.setting(Abi.COLLECTOR_OCCUPIED)) {
                Bitmaps.cover(Worker.setting(Abi.COLLECTOR_OCCUPIED), object, object + bytes);
            }

            int references = Raw.constantInt(row, Abi.ROW_COMPONENT);
            long offsets = Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_TYPE_TABLE) + references;
            for (long k = 0; references != 0; k++) {
                long offset = isArray ? Abi.ARRAY_DATA + k * Long.BYTES : Raw.constantInt(offsets, k * Integer.BYTES);
                if (offset == bytes) {
                    break;
                }
                long target = Raw.loadLong(object, offset);
                if (target != 0) {
                    list = add(worker, bitmap, list, target);
                }
            }
        }
        return total;
    }
}
