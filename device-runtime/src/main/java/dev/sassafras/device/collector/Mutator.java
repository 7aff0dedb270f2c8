package dev.sassafras.device.collector;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Heap;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Stopping;
import dev.sassafras.device.ThreadState;
import dev.sassafras.device.Unchecked;
import dev.sassafras.internal.jni.Abi;

/** What the compiler makes of a kernel's allocations and stores. */
@Unchecked
public final class Mutator {
    public static final long SIZE_MASK = (1L << Abi.REQUEST_SITE_SHIFT) - 1;

    private Mutator() {}

    public static Object newInstance(int typeId, long request, long roots) {
        long bytes = request & SIZE_MASK;
        int site = (int) (request >>> Abi.REQUEST_SITE_SHIFT);
        return Heap.asInstance(
                Worker.exists() ? Arena.allocate(ThreadState.worker(), bytes, site, roots) : Heap.allocate(bytes),
                typeId);
    }

    /** The request is for one element. */
    public static Object newArray(int typeId, int length, long request, long roots) {
        long bytes = Heap.arrayBytes(length, (int) request);
        if (Worker.exists()) {
            Stopping.beforeZeroing(bytes);
        }
        return Heap.withLength(newInstance(typeId, request & ~SIZE_MASK | bytes, roots), length);
    }

    /** The request has no size. */
    static Object copyInstance(Object original, long request, long roots) {
        Object copy = newInstance(Raw.typeId(original), request | Heap.instanceBytes(original), roots);
        return Heap.copyFields(original, copy);
    }

    /** The holder is null for a place outside any object. */
    @AlwaysInline
    static void beforeStore(Object holder, Object value) {
        if (Worker.exists()) {
            Tracer.beforeStore(ThreadState.worker(), Raw.addressOf(holder), Raw.addressOf(value));
        }
    }
}
