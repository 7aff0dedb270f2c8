package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.NativeDevice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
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
    /** The sum of the chunks' {@link Chunk#excessBytes}. */
    private long excessBytes;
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

    /** The object that starts at an address or holds it, or null. */
    public KeptObject around(long address) {
        Map.Entry<Long, Chunk> below = byStart.floorEntry(address);
        return below == null ? null : below.getValue().around(address);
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

    /**
     * Gives each object an address. Those of each home lie apart, so that whoever has claimed it may write between them;
     * and so do the frozen ones. If it throws, some may have one.
     */
    void place(List<KeptObject> objects) {
        Map<KeptGraph, Filling> byHome = new LinkedHashMap<>();
        for (KeptObject object : objects) {
            byHome.computeIfAbsent(object.home, home -> new Filling()).add(object);
        }
        byHome.values().forEach(Filling::allocate);
    }

    /** Those that have no address are passed over. */
    synchronized void drop(List<KeptObject> objects) {
        dropped.add(new Dropped(lastTicket, objects));
        freeUnused();
    }

    /** Whether no launch is running, and so much is wasted that a good part of it lies in {@link #sparse} chunks. */
    synchronized boolean needCompaction() {
        if (!hasNewWaste || running > 0) {
            return false;
        }
        hasNewWaste = excessBytes > TOLERATED_WASTE_BYTES;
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
            drop(objects);
            for (int i = 0; i < chunks.length; i++) {
                objects.get(i).chunk = chunks[i];
                objects.get(i).address = addresses[i];
            }
            throw e;
        }
    }

    synchronized void free(Chunk chunk) {
        excessBytes -= chunk.excessBytes();
        chunk.endDoubt();
        byStart.remove(chunk.start);
        device.free(chunk.start);
    }

    private void allocate(List<KeptObject> members, long bytes) {
        Chunk chunk = new Chunk(allocator.applyAsLong(bytes), bytes, members);
        synchronized (this) {
            byStart.put(chunk.start, chunk);
            excessBytes += chunk.excessBytes();
        }
    }

    private void freeUnused() {
        while (!dropped.isEmpty()
                && (running == 0 || tickets[0] > dropped.peek().lastTicket())) {
            for (KeptObject object : dropped.remove().objects()) {
                if (object.chunk != null) {
                    remove(object, object.chunk);
                }
            }
            hasNewWaste = true;
        }
    }

    private void remove(KeptObject object, Chunk chunk) {
        excessBytes -= chunk.excessBytes();
        boolean isEmpty = chunk.remove(object);
        excessBytes += chunk.excessBytes();
        if (isEmpty) {
            free(chunk);
        }
    }

    /** The objects for one home's next chunk. */
    private final class Filling {
        private final List<KeptObject> members = new ArrayList<>();
        private long end;

        void add(KeptObject object) {
            if (object.isLarge()) {
                object.address = NativeDevice.ALIGNMENT - Abi.ARRAY_DATA;
                Chunks.this.allocate(List.of(object), object.address + object.bytes());
                return;
            }
            object.address = object.elementBytes() < ALIGNED_ARRAY_BYTES
                    ? end
                    : Layout.align(end + Abi.ARRAY_DATA, CACHE_LINE) - Abi.ARRAY_DATA;
            end = object.address + object.bytes();
            members.add(object);
            if (end >= CHUNK_BYTES) {
                allocate();
            }
        }

        void allocate() {
            if (end > 0) {
                Chunks.this.allocate(members, end);
                members.clear();
                end = 0;
            }
        }
    }
}
