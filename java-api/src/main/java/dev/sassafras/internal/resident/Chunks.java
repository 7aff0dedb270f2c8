package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongUnaryOperator;

/**
 * The device memory of kept objects. Thread-safe.
 *
 * <p>A launch claims no graph for the frozen objects that it uses, so memory is freed only once every launch that
 * started before its objects were dropped has ended.
 */
public final class Chunks {
    private static final long CHUNK_BYTES = 1 << 20;
    /** From this size on, elements start on a cache line, so that a warp's accesses coalesce. */
    private static final int ALIGNED_ARRAY_BYTES = 1024;

    private static final int CACHE_LINE = 128;

    private final NativeDevice device;
    private final LongUnaryOperator allocator;
    private final NavigableMap<Long, Chunk> byStart = new ConcurrentSkipListMap<>();
    private final TreeSet<Long> running = new TreeSet<>();
    private final ArrayDeque<Dropped> dropped = new ArrayDeque<>();
    private long lastTicket;

    private record Dropped(long lastTicket, List<KeptObject> objects) {}

    Chunks(NativeDevice device, LongUnaryOperator allocator) {
        this.device = device;
        this.allocator = allocator;
    }

    /** Returns null if no kept object starts there. */
    public KeptObject at(long address) {
        Map.Entry<Long, Chunk> below = byStart.floorEntry(address);
        return below == null ? null : below.getValue().at(address);
    }

    /** Returns the ticket for {@link #launchEnded}. */
    public synchronized long launchStarted() {
        running.add(++lastTicket);
        return lastTicket;
    }

    public synchronized void launchEnded(long ticket) {
        running.remove(ticket);
        freeUnused();
    }

    /** Gives each object an address, or none of them. Frozen ones lie apart, where nothing is ever rewritten. */
    void place(List<KeptObject> objects) {
        try {
            place(objects, true);
            place(objects, false);
        } catch (OutOfMemoryError e) {
            drop(objects.stream().filter(object -> object.chunk != null).toList());
            throw e;
        }
    }

    synchronized void drop(List<KeptObject> objects) {
        dropped.add(new Dropped(lastTicket, objects));
        freeUnused();
    }

    private void place(List<KeptObject> objects, boolean frozen) {
        List<KeptObject> members = new ArrayList<>();
        long end = 0;
        for (KeptObject object : objects) {
            if (object.isFrozen != frozen) {
                continue;
            }
            if (object.isLarge()) {
                object.address = NativeDevice.ALIGNMENT - Abi.ARRAY_DATA;
                allocate(List.of(object), object.address + object.bytes());
                continue;
            }
            object.address = object.elementBytes() < ALIGNED_ARRAY_BYTES
                    ? end
                    : Layout.align(end + Abi.ARRAY_DATA, CACHE_LINE) - Abi.ARRAY_DATA;
            end = object.address + object.bytes();
            members.add(object);
            if (end >= CHUNK_BYTES) {
                allocate(members, end);
                members.clear();
                end = 0;
            }
        }
        if (end > 0) {
            allocate(members, end);
        }
    }

    private void allocate(List<KeptObject> members, long bytes) {
        Chunk chunk = new Chunk(allocator.applyAsLong(bytes), members);
        byStart.put(chunk.start, chunk);
    }

    private void freeUnused() {
        while (!dropped.isEmpty()
                && (running.isEmpty() || running.first() > dropped.peek().lastTicket())) {
            for (KeptObject object : dropped.remove().objects()) {
                if (object.chunk.remove(object)) {
                    byStart.remove(object.chunk.start);
                    device.free(object.chunk.start);
                }
            }
        }
    }
}
