package dev.sassafras.internal.stage;

import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.jni.NativeDevice;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.Sharing;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each object of a graph its offset in the launch's block of device memory.
 *
 * <p>The block has three regions. The first starts with the launch block and holds what the kernel may write, so it
 * alone comes back. The second holds what it only reads. Both go through staging memory. The third holds
 * the large primitive arrays, which are copied straight from the Java heap.
 */
public final class Placement {
    /** From this size on, elements start on a cache line, so that a warp's accesses coalesce. */
    private static final int ALIGNED_ARRAY_BYTES = 1024;

    private static final int CACHE_LINE = 128;

    /** Tiles of indices move so many bytes at once, and give up on elements that are aligned less. */
    private static final int WIDEST_ACCESS = 16;

    /** A place is an offset within a slice's part of a region, above the region's number. Null has the place 0. */
    private static final int REGION_BITS = 2;

    private static final int WRITTEN = 1;
    private static final int READ = 2;
    private static final int LARGE = 3;

    /** The offset of a written array's snapshot follows the offset of its elements. */
    public record LargeArray(int entry, long bytes, boolean written) {
        long snapshotDistance() {
            return Layout.align(bytes, NativeDevice.ALIGNMENT);
        }
    }

    public final List<LargeArray> largeArrays = new ArrayList<>();
    public final long launchBlockBytes;
    public final long writtenBytes;
    /** The size of the first two regions. */
    public final long stagedBytes;

    public final long totalBytes;
    /** The {@linkplain Sharing#bit set} of the ways in which the objects and the static fields are shared. */
    final int sharings;

    private final HostGraph graph;
    private final Slice[] slices;
    /** For each slice of entries, where its part of each region starts. */
    private final long[] starts;

    Placement(HostGraph graph) {
        this.graph = graph;
        this.launchBlockBytes = slotOffset(graph.rootEntries.length);
        this.slices = new Slice[Slices.covering(graph.size())];
        this.starts = new long[slices.length << REGION_BITS];
        Slices.run(slices.length, slice -> slices[slice] = new Slice(slice));
        int ways = 0;
        for (Slice slice : slices) {
            largeArrays.addAll(slice.large);
            ways |= slice.sharings;
        }
        for (Root root : graph.plan.roots) {
            ways |= root instanceof Root.Static field ? field.sharing().bit() : 0;
        }
        this.sharings = ways;
        this.writtenBytes = join(WRITTEN, 0);
        this.stagedBytes = join(READ, writtenBytes);
        this.totalBytes = join(LARGE, stagedBytes);
    }

    public static long slotOffset(int slot) {
        return Abi.LAUNCH_SLOTS + (long) slot * Long.BYTES;
    }

    /** The offset in the block of an entry that is neither null nor kept. */
    public long offset(int entry) {
        long place = graph.place(entry);
        return starts[entry >>> Slices.BITS << REGION_BITS | (int) place & LARGE] + (place >>> REGION_BITS);
    }

    /** Whether the kernel may write a reference in an object of this slice. */
    public boolean mayRewire(int slice) {
        return slices[slice].mayRewire;
    }

    /**
     * Lays the slices' parts of a region end to end, and returns where it ends. A part's first padding overlaps the part
     * before it, so that the rows of a matrix stay evenly spaced.
     */
    private long join(int region, long start) {
        long end = start;
        for (int number = 0; number < slices.length; number++) {
            Slice slice = slices[number];
            if (slice.sizes[region] > 0) {
                int padding = end == start ? 0 : slice.paddings[region];
                int alignment = Math.max(slice.alignments[region], padding == 0 ? CACHE_LINE : 0);
                starts[number << REGION_BITS | region] = Layout.align(end - padding, alignment);
                end = starts[number << REGION_BITS | region] + slice.sizes[region];
            }
        }
        return end;
    }

    /** Places consecutive entries. */
    private final class Slice {
        final long[] sizes = new long[1 << REGION_BITS];
        /** What the start of each of its parts must be a multiple of, and the bytes before the part's first object. */
        final int[] alignments = new int[1 << REGION_BITS];

        final int[] paddings = new int[1 << REGION_BITS];
        final List<LargeArray> large = new ArrayList<>();
        boolean mayRewire;
        int sharings;

        Slice(int number) {
            sizes[WRITTEN] = number == 0 ? launchBlockBytes : 0;
            for (int entry = Slices.firstEntry(number), end = Slices.end(number, graph.size()); entry < end; entry++) {
                if (graph.isKept(entry)) {
                    continue;
                }
                TypePlan type = graph.type(entry);
                if (type.isArray()) {
                    mayRewire |= type.kind == TypePlan.Kind.REFERENCE_ARRAY && graph.access(entry).written;
                    placeArray(entry, type);
                } else {
                    mayRewire |= type.fields.writesReferences;
                    sharings |= type.fields.sharings;
                    place(entry, type.fields.written.length > 0 ? WRITTEN : READ, type.bytes);
                }
            }
        }

        private void placeArray(int entry, TypePlan type) {
            ArrayAccesses.Access access = graph.access(entry);
            long bytes = access.needsElements() ? HostArrays.length(graph.object(entry)) * type.bytes : 0;
            sharings |= access.sharing.bit();
            // The host needs the old elements of an array that other threads may change.
            if (bytes >= TestSwitches.LARGE_ARRAY_BYTES
                    && type.kind == TypePlan.Kind.PRIMITIVE_ARRAY
                    && access.sharing == Sharing.PLAIN) {
                LargeArray array = new LargeArray(entry, bytes, access.written);
                large.add(array);
                alignElements(LARGE, NativeDevice.ALIGNMENT);
                place(entry, LARGE, Abi.ARRAY_DATA + bytes + (access.written ? array.snapshotDistance() : 0));
                return;
            }
            int region = access.written ? WRITTEN : READ;
            if (bytes >= ALIGNED_ARRAY_BYTES) {
                alignElements(region, CACHE_LINE);
            } else if (bytes >= WIDEST_ACCESS && type.kind == TypePlan.Kind.PRIMITIVE_ARRAY) {
                alignElements(region, WIDEST_ACCESS);
            }
            place(entry, region, Abi.ARRAY_DATA + bytes);
        }

        private void alignElements(int region, int alignment) {
            boolean isFirst = sizes[region] == 0;
            sizes[region] = Layout.align(sizes[region] + Abi.ARRAY_DATA, alignment) - Abi.ARRAY_DATA;
            paddings[region] = isFirst ? (int) sizes[region] : paddings[region];
            alignments[region] = Math.max(alignments[region], alignment);
        }

        private void place(int entry, int region, long bytes) {
            graph.setPlace(entry, sizes[region] << REGION_BITS | region);
            sizes[region] += Layout.align(bytes, Abi.OBJECT_ALIGNMENT);
        }
    }
}
