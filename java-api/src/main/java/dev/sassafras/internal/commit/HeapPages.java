package dev.sassafras.internal.commit;

import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.TestSwitches;
import dev.sassafras.internal.stage.LaunchMemory;
import java.util.concurrent.atomic.AtomicLongArray;

/** The used part of a launch's heap, fetched as it is needed, so that garbage stays on the device. Thread-safe. */
final class HeapPages {
    private static final int PAGE_BITS = 16;
    private static final long PAGE_BYTES = 1L << PAGE_BITS;
    private static final int MOST_PAGES_AT_ONCE = 16;
    private static final long MAX_SLAB_BYTES = 16 << 20;

    private final LaunchMemory memory;
    private final long start;
    private final long bytes;
    /** The staging address of each page, or 0. */
    private final AtomicLongArray pages;

    /** The address of a copy of it all, or 0. */
    private final long whole;

    private long spare;
    private long spareEnd;
    private long slab;
    private long slabEnd;
    private long slabBytes = PAGE_BYTES / 2;
    private long fetchedBytes;

    /** @param whole the address of a copy that has been fetched already, or 0 */
    HeapPages(LaunchMemory memory, long start, long bytes, long whole) {
        this.memory = memory;
        this.start = start;
        this.bytes = bytes;
        this.whole = whole;
        this.pages = whole != 0 ? null : new AtomicLongArray((int) ((bytes + PAGE_BYTES - 1) >>> PAGE_BITS));
    }

    Span span() {
        return new Span(start, start + bytes);
    }

    boolean contains(long address, long length) {
        return address >= start && length >= 0 && address - start <= bytes - length;
    }

    /** Where a device address's copy lies. Only the aligned word there is sure to be on the same page. */
    long locate(long address) {
        long offset = address - start;
        if (whole != 0) {
            return whole + offset;
        }
        int page = (int) (offset >>> PAGE_BITS);
        long copy = pages.get(page);
        return (copy != 0 ? copy : fetch(page)) + (offset & (PAGE_BYTES - 1));
    }

    /** Like {@link #locate}, for so many bytes in a row. They are only to be read. */
    long locate(long address, int length) {
        boolean isOnOnePage = whole != 0 || (address - start & PAGE_BYTES - 1) + length <= PAGE_BYTES;
        return isOnOnePage ? locate(address) : join(address, length);
    }

    /** Fills a primitive array. */
    void copyElements(long source, Object array, long hostElements, long length) {
        if (whole != 0) {
            FieldLoops.copyElements(null, locate(source), array, hostElements, length);
        } else if (length >= TestSwitches.LARGE_ARRAY_BYTES) {
            download(array, source, length);
        } else {
            copy(source, array, hostElements, length);
        }
    }

    synchronized long fetchedBytes() {
        return fetchedBytes;
    }

    private void copy(long source, Object base, long target, long length) {
        for (long done = 0; done < length; ) {
            long piece = Math.min(length - done, PAGE_BYTES - ((source + done - start) & (PAGE_BYTES - 1)));
            Raw.copyMemory(null, locate(source + done), base, target + done, piece);
            done += piece;
        }
    }

    private synchronized long join(long address, int length) {
        if (spareEnd - spare < length) {
            spare = memory.allocateStaging(Math.max(length, PAGE_BYTES));
            spareEnd = spare + Math.max(length, PAGE_BYTES);
        }
        copy(address, null, spare, length);
        spare += length;
        return spare - length;
    }

    private synchronized void download(Object array, long source, long length) {
        memory.stream().downloadArray(array, source);
        fetchedBytes += length;
    }

    /** It fetches as many pages ahead as were needed just before, so that a dense heap comes in few waits. */
    private synchronized long fetch(int page) {
        if (pages.get(page) != 0) {
            return pages.get(page);
        }
        if (slab == slabEnd) {
            slabBytes = Math.min(slabBytes * 2, MAX_SLAB_BYTES);
            slab = memory.allocateStaging(slabBytes);
            slabEnd = slab + slabBytes;
        }
        long most = Math.min(
                Math.min(MOST_PAGES_AT_ONCE, (slabEnd - slab) >> PAGE_BITS), Math.min(page, pages.length() - page));
        int count = 1;
        while (count < most
                && pages.get(page - count - 1) != 0
                && pages.get(page - count) != 0
                && pages.get(page + count) == 0) {
            count++;
        }
        long offset = (long) page << PAGE_BITS;
        long length = Math.min(count * PAGE_BYTES, bytes - offset);
        memory.stream().download(slab, start + offset, length);
        memory.stream().finish();
        fetchedBytes += length;
        for (int k = 0; k < count; k++, slab += PAGE_BYTES) {
            pages.set(page + k, slab);
        }
        return pages.get(page);
    }
}
