package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.DeviceStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** Some kept objects as few ranges of device memory, since a transfer costs as much as many kilobytes in it. */
public final class Spans {
    private static final long MAX_GAP = 32 << 10;

    /** In the order of their addresses. */
    final List<KeptObject> objects;

    final List<Span> spans = new ArrayList<>();
    final long totalBytes;

    /** It covers the objects from {@code first} up to {@code end}, and with {@code hasGaps} perhaps others. */
    record Span(long address, long bytes, int first, int end, boolean hasGaps) {}

    private Spans(List<KeptObject> unsorted, ToLongFunction<KeptObject> extent) {
        KeptObject[] sorted = unsorted.toArray(KeptObject.NO_EDGES);
        Arrays.parallelSort(sorted, Comparator.comparingLong(KeptObject::address));
        objects = Arrays.asList(sorted);
        List<List<Span>> parts = new ArrayList<>(Collections.nCopies(Slices.covering(sorted.length), null));
        Slices.over(sorted.length, (first, end) -> parts.set(first >> Slices.BITS, cover(first, end, extent)));
        parts.forEach(spans::addAll);
        totalBytes = spans.stream().mapToLong(Span::bytes).sum();
    }

    /** All that goes through staging memory, which of a large primitive array is the header alone. */
    public static Spans staged(List<KeptObject> objects) {
        return new Spans(objects, object -> object.bypassesStaging() ? Abi.ARRAY_DATA : object.bytes());
    }

    public static Spans whole(List<KeptObject> objects) {
        return new Spans(objects, KeptObject::bytes);
    }

    static Spans headers(List<KeptObject> objects) {
        return new Spans(objects, object -> Abi.HEADER_BYTES);
    }

    public long totalBytes() {
        return totalBytes;
    }

    /** Gives the address and the size of each range. */
    public void forEachRange(BiConsumer<Long, Long> visitor) {
        spans.forEach(span -> visitor.accept(span.address(), span.bytes()));
    }

    /** Queues copies into device memory of {@link #totalBytes}. */
    public void save(DeviceStream stream, long snapshot) {
        long at = snapshot;
        for (Span span : spans) {
            stream.copy(at, span.address(), span.bytes());
            at += span.bytes();
        }
    }

    public void restore(DeviceStream stream, long snapshot) {
        long at = snapshot;
        for (Span span : spans) {
            stream.copy(span.address(), at, span.bytes());
            at += span.bytes();
        }
    }

    private List<Span> cover(int from, int to, ToLongFunction<KeptObject> extent) {
        List<Span> found = new ArrayList<>();
        for (int first = from, next; first < to; first = next) {
            KeptObject head = objects.get(first);
            long end = head.address + extent.applyAsLong(head);
            boolean hasGaps = false;
            for (next = first + 1; next < to; next++) {
                KeptObject object = objects.get(next);
                if (object.chunk != head.chunk || object.address - end > MAX_GAP) {
                    break;
                }
                hasGaps |= object.address != end;
                end = object.address + extent.applyAsLong(object);
            }
            found.add(new Span(head.address, end - head.address, first, next, hasGaps));
        }
        return found;
    }
}
