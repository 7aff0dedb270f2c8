package dev.sassafras.internal.host;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A stretch of memory outside the heap, which travels as an array of bytes does. It is all that some {@link View}s show
 * together, so that those which overlap on the host do so on a device.
 */
public final class NativeMemory {
    public final long address;
    public final long bytes;

    private NativeMemory(long address, long bytes) {
        this.address = address;
        this.bytes = bytes;
    }

    /** By their addresses. Views that only touch stay apart, so that each begins as well aligned as an array does. */
    public static NavigableMap<Long, NativeMemory> covering(List<View> views) {
        List<View> sorted = new ArrayList<>(views);
        sorted.sort(Comparator.comparingLong(View::start));
        NavigableMap<Long, NativeMemory> all = new TreeMap<>();
        for (int next = 0; next < sorted.size(); ) {
            long start = sorted.get(next).start();
            long end = sorted.get(next++).end();
            while (next < sorted.size() && sorted.get(next).start() < end) {
                end = Math.max(end, sorted.get(next++).end());
            }
            all.put(start, new NativeMemory(start, end - start));
        }
        return all;
    }

    public long end() {
        return address + bytes;
    }
}
