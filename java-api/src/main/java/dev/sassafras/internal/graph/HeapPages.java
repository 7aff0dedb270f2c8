package dev.sassafras.internal.graph;

import dev.sassafras.internal.host.Raw;

/** The used part of a launch's heap, fetched a page at a time, so that garbage stays on the device. */
final class HeapPages {
    private static final int PAGE_BITS = 16;
    private static final long PAGE_BYTES = 1L << PAGE_BITS;
    private static final long MAX_SLAB_BYTES = 16 << 20;

    private final LaunchMemory memory;
    private final long start;
    private final long bytes;
    /** The staging address of each page, or 0. */
    private final long[] pages;

    private long slab;
    private long slabEnd;
    private long slabBytes = PAGE_BYTES / 2;
    private long fetchedBytes;

    HeapPages(LaunchMemory memory, long start, long bytes) {
        this.memory = memory;
        this.start = start;
        this.bytes = bytes;
        this.pages = new long[(int) ((bytes + PAGE_BYTES - 1) >>> PAGE_BITS)];
    }

    boolean contains(long address, long length) {
        return address >= start && length >= 0 && address - start <= bytes - length;
    }

    /** Where a device address's copy lies. Only the aligned word there is sure to be on the same page. */
    long locate(long address) {
        long offset = address - start;
        int page = (int) (offset >>> PAGE_BITS);
        return (pages[page] != 0 ? pages[page] : fetch(page)) + (offset & (PAGE_BYTES - 1));
    }

    /** Fills a primitive array. */
    void copyElements(long source, Object array, long hostElements, long length) {
        if (length >= Placement.LARGE_ARRAY_BYTES) {
            memory.stream().downloadArray(array, source);
            fetchedBytes += length;
            return;
        }
        for (long done = 0; done < length; ) {
            long piece = Math.min(length - done, PAGE_BYTES - ((source + done - start) & (PAGE_BYTES - 1)));
            Raw.copyMemory(null, locate(source + done), array, hostElements + done, piece);
            done += piece;
        }
    }

    long fetchedBytes() {
        return fetchedBytes;
    }

    private long fetch(int page) {
        if (slab == slabEnd) {
            slabBytes = Math.min(slabBytes * 2, MAX_SLAB_BYTES);
            slab = memory.allocateStaging(slabBytes);
            slabEnd = slab + slabBytes;
        }
        long offset = (long) page << PAGE_BITS;
        long length = Math.min(PAGE_BYTES, bytes - offset);
        memory.stream().download(slab, start + offset, length);
        memory.stream().finish();
        fetchedBytes += length;
        pages[page] = slab;
        slab += PAGE_BYTES;
        return pages[page];
    }
}
