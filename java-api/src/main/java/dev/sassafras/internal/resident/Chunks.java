package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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
    /** Less waste than this is never worth moving objects for. */
    private static final long TOLERATED_WASTE_BYTES = 256 << 10;

    private final NativeDevice device;
    private final LongUnaryOperator allocator;
    private final NavigableMap<Long, Chunk> byStart = new ConcurrentSkipListMap<>();
    private final ArrayDeque<Dropped> dropped = new ArrayDeque<>();
    /** The tickets of the launches under way come first, in rising order. */
    private long[] tickets = new long[1];

    private int running;
    private long lastTicket;
    /** Whether objects have been removed since {@link #needCompaction} last looked. */
    private boolean hasNewWaste;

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
        if (running == tickets.length) {
            tickets = Arrays.copyOf(tickets, 2 * running);
        }
        tickets[running++] = ++lastTicket;
        return lastTicket;
    }

    public synchronized void launchEnded(long ticket) {
        int place = Arrays.binarySearch(tickets, 0, running, ticket);
        System.arraycopy(tickets, place + 1, tickets, place, --running - place);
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

    /** Whether no launch is running, and so much is wasted that a good part of it lies in {@link #sparse} chunks. */
    synchronized boolean needCompaction() {
        if (!hasNewWaste || running > 0) {
            return false;
        }
        long excess = 0;
        for (Chunk chunk : byStart.values()) {
            excess += chunk.wastedBytes - chunk.liveBytes * 3 / 2;
        }
        hasNewWaste = excess > TOLERATED_WASTE_BYTES;
        return hasNewWaste;
    }

    List<Chunk> sparse() {
        return byStart.values().stream()
                .filter(chunk -> chunk.wastedBytes > chunk.liveBytes)
                .toList();
    }

    /** Gives each object another address, or none of them. Their old chunks are the caller's to free. */
    void placeAnew(List<KeptObject> objects) {
        Chunk[] chunks = objects.stream().map(object -> object.chunk).toArray(Chunk[]::new);
        long[] addresses = objects.stream().mapToLong(KeptObject::address).toArray();
        objects.forEach(object -> object.chunk = null);
        try {
            place(objects);
        } catch (RuntimeException | OutOfMemoryError e) {
            for (int i = 0; i < chunks.length; i++) {
                objects.get(i).chunk = chunks[i];
                objects.get(i).address = addresses[i];
            }
            throw e;
        }
    }

    void free(Chunk chunk) {
        byStart.remove(chunk.start);
        device.free(chunk.start);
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
        Chunk chunk = new Chunk(allocator.applyAsLong(bytes), bytes, members);
        byStart.put(chunk.start, chunk);
    }

    private void freeUnused() {
        while (!dropped.isEmpty()
                && (running == 0 || tickets[0] > dropped.peek().lastTicket())) {
            for (KeptObject object : dropped.remove().objects()) {
                if (object.chunk.remove(object)) {
                    free(object.chunk);
                }
            }
            hasNewWaste = true;
        }
    }
}
