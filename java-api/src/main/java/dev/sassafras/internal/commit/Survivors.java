package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.LaunchMemory;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.Placed;
import java.util.Arrays;

/**
 * Finds the objects of a launch's heap that are alive while no thread runs, in a copy of the pages that they lie on.
 *
 * <p>Any word of a root's range that could be a reference counts as one. Objects never move, so a number that is taken
 * for one at worst keeps some bytes from being used. What it leads to may then be anything, so every read is checked.
 */
public final class Survivors {
    private static final int PAGE_BITS = 18;
    private static final long PAGE_BYTES = 1L << PAGE_BITS;
    private static final long MAX_SLAB_BYTES = 16 << 20;
    private static final long BUFFER_BYTES = 4 << 20;
    private static final int SPAN_BITS = Integer.numberOfTrailingZeros(Abi.ARENA_ALIGNMENT);

    private final StagedGraph staged;
    private final LaunchMemory memory;
    private final long start;
    private final long heapBytes;
    private final long bitmapBytes;
    /** The addresses of two bitmaps: of all words of the objects that were found, and of their first words. */
    private final long covered;

    private final long found;
    private final long buffer;
    /** The staging address of each page, or 0; and whether it has been fetched since the last wave. */
    private final long[] pages;

    private final boolean[] isFetched;
    private long slab;
    private long slabEnd;
    private long slabBytes = PAGE_BYTES / 2;

    /** The offsets of the objects that are yet to be scanned. */
    private long[] pending = new long[1024];

    private int pendingCount;
    private long bytes;

    /** The heap's start and size are multiples of {@link Abi#ARENA_ALIGNMENT}. */
    public Survivors(StagedGraph staged, long start, long heapBytes) {
        this.staged = staged;
        this.memory = staged.memory;
        this.start = start;
        this.heapBytes = heapBytes;
        this.bitmapBytes = (heapBytes >>> SPAN_BITS) * Long.BYTES;
        this.covered = memory.allocateStaging(2 * bitmapBytes + BUFFER_BYTES);
        this.found = covered + bitmapBytes;
        this.buffer = found + bitmapBytes;
        this.pages = new long[(int) (heapBytes + PAGE_BYTES - 1 >>> PAGE_BITS)];
        this.isFetched = new boolean[pages.length];
    }

    /** Forgets the last wave, and takes as roots the static fields and the host's objects, the kept ones too. */
    public void startFromGraph() {
        Raw.setMemory(covered, 2 * bitmapBytes, (byte) 0);
        Arrays.fill(isFetched, false);
        bytes = 0;
        addRoots(staged.device + Abi.LAUNCH_SLOTS, staged.placement.writtenBytes - Abi.LAUNCH_SLOTS);
        for (Placed placed : staged.graph.placed) {
            if (placed != null) {
                placed.forEachRoots(this::addRoots);
            }
        }
        if (staged.graph.reach != null) {
            staged.graph.reach.rewirable.forEachRange(this::addRoots);
        }
    }

    /** Shows the visitor a copy of each record of a table on the device, by its number and the copy's address. */
    public void readRecords(long table, long count, int recordBytes, RecordVisitor visitor) {
        for (long first = 0, most = BUFFER_BYTES / recordBytes; first < count; first += most) {
            long records = Math.min(most, count - first);
            fetch(buffer, table + first * recordBytes, records * recordBytes);
            for (long k = 0; k < records; k++) {
                visitor.visit(first + k, buffer + k * recordBytes);
            }
        }
    }

    /** For {@link #readRecords}. */
    public interface RecordVisitor {
        void visit(long number, long copy);
    }

    /** Takes a word that may be a reference. */
    public void add(long address) {
        long offset = address - start;
        if (offset > 0 && offset <= heapBytes - Abi.HEADER_BYTES && offset % Abi.OBJECT_ALIGNMENT == 0) {
            long word = found + (offset >>> SPAN_BITS) * Long.BYTES;
            long bits = Raw.getLong(null, word);
            long bit = 1L << offset / Long.BYTES;
            if ((bits & bit) == 0) {
                Raw.putLong(null, word, bits | bit);
                if (pendingCount == pending.length) {
                    pending = Arrays.copyOf(pending, pendingCount * 2);
                }
                pending[pendingCount++] = offset;
            }
        }
    }

    /** Reads a word of the heap. */
    public long wordAt(long address) {
        return word(address - start);
    }

    /** Finds all that the roots lead to. */
    public void trace() {
        while (pendingCount > 0) {
            long object = pending[--pendingCount];
            TypePlan type = staged.graph.plan.withIdOrNull((int) word(object + Abi.HEADER_TYPE));
            if (type == null) {
                continue;
            } else if (type.isArray()) {
                scanArray(object, type);
            } else if (cover(object, type.bytes)) {
                for (Layout.Member field : type.fields.all) {
                    if (field.isReference()) {
                        add(word(object + field.deviceOffset()));
                    }
                }
            }
        }
    }

    /** The size of the objects that were found. */
    public long bytes() {
        return bytes;
    }

    /** The address, in staging memory, of a bitmap with a bit for each 8 bytes of the heap. */
    public long bitmap() {
        return covered;
    }

    /** How much is alive of the {@link Abi#ARENA_ALIGNMENT} bytes at this distance from the heap's start. */
    public int bytesInSpan(long offset) {
        return Long.bitCount(Raw.getLong(null, covered + (offset >>> SPAN_BITS) * Long.BYTES)) * Long.BYTES;
    }

    private void addRoots(long address, long length) {
        readRecords(address, length / Long.BYTES, Long.BYTES, (number, copy) -> add(Raw.getLong(null, copy)));
    }

    private void scanArray(long array, TypePlan type) {
        if (array > heapBytes - Abi.ARRAY_DATA) {
            return;
        }
        long length = Integer.toUnsignedLong((int) word(array + Abi.ARRAY_LENGTH));
        long size = Layout.align(Abi.ARRAY_DATA + length * type.bytes, Abi.OBJECT_ALIGNMENT);
        if (cover(array, size) && type.kind == TypePlan.Kind.REFERENCE_ARRAY) {
            for (long element = Abi.ARRAY_DATA; element < size; element += Long.BYTES) {
                add(word(array + element));
            }
        }
    }

    /** Returns whether that much lies in the heap. */
    private boolean cover(long object, long size) {
        long end = object + size;
        for (long at = object, next; at < end && end <= heapBytes; at = next) {
            next = Math.min(end, (at | Abi.ARENA_ALIGNMENT - 1) + 1);
            long word = covered + (at >>> SPAN_BITS) * Long.BYTES;
            long before = Raw.getLong(null, word);
            long bits = -1L << at / Long.BYTES & -1L >>> -(next / Long.BYTES);
            Raw.putLong(null, word, before | bits);
            bytes += Long.bitCount(bits & ~before) * Long.BYTES;
        }
        return end <= heapBytes;
    }

    private long word(long offset) {
        int page = (int) (offset >>> PAGE_BITS);
        if (!isFetched[page]) {
            fetchPage(page);
        }
        return Raw.getLong(null, pages[page] + (offset & PAGE_BYTES - 1));
    }

    private void fetchPage(int page) {
        if (pages[page] == 0) {
            if (slab == slabEnd) {
                slabBytes = Math.min(slabBytes * 2, MAX_SLAB_BYTES);
                slab = memory.allocateStaging(slabBytes);
                slabEnd = slab + slabBytes;
            }
            pages[page] = slab;
            slab += PAGE_BYTES;
        }
        long offset = (long) page << PAGE_BITS;
        fetch(pages[page], start + offset, Math.min(PAGE_BYTES, heapBytes - offset));
        isFetched[page] = true;
    }

    private void fetch(long target, long source, long length) {
        memory.stream().download(target, source, length);
        memory.stream().finish();
    }
}
