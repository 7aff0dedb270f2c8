package org.trifort.rootbeer.runtime;

import dev.sassafras.Gpu;
import dev.sassafras.spi.Primitives;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The objects in shared memory. Four bytes cannot hold a reference, so they hold a handle: the number of a slot in the
 * block's table, which lies on the heap. Each word of the buffer has its own slot, and null is the handle 0.
 */
final class SharedObjects {
    private static final int PAGE_SLOTS = 256;

    /** A table is a list of pages, since few blocks use more than the start of it. */
    private record Page(int number, Object[] slots, Page next) {}

    private final AtomicReferenceArray<Page> tables;

    SharedObjects(int blocks) {
        tables = new AtomicReferenceArray<>(blocks);
    }

    static int handle(int offset, Object value) {
        return value == null ? 0 : offset / Integer.BYTES + 1;
    }

    static Object get(int handle) {
        if (handle < 0 || handle > SharedMemory.WORDS) {
            throw new IllegalArgumentException("Shared memory holds no object at this offset");
        }
        return handle == 0 ? null : slots(handle)[(handle - 1) % PAGE_SLOTS];
    }

    static void put(int handle, Object value) {
        if (handle != 0) {
            slots(handle)[(handle - 1) % PAGE_SLOTS] = value;
        }
    }

    private static Object[] slots(int handle) {
        int number = (handle - 1) / PAGE_SLOTS;
        return Primitives.isInLaunch()
                ? Run.current().sharedObjects.page(Gpu.blockIdxX(), number)
                : HostThread.SHARED_OBJECTS.page(0, number);
    }

    private Object[] page(int block, int number) {
        while (true) {
            Page first = tables.get(block);
            for (Page page = first; page != null; page = page.next) {
                if (page.number == number) {
                    return page.slots;
                }
            }
            tables.compareAndSet(block, first, new Page(number, new Object[PAGE_SLOTS], first));
        }
    }
}
