package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.NativeMemory;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import java.lang.reflect.Array;
import java.util.List;

/**
 * What the host holds of an object that kernels have written, to be put back after a download that the program did not
 * ask for. The program may have written the values that the host had already, as by zeroing a sum, and be about to
 * upload them; no comparison shows that.
 */
record HostView(KeptObject object, Object copy, long writtenFirst, long writtenEnd) {
    /** Call this before the download. The structure must be locked for writing. */
    static List<HostView> ofWritten(List<KeptGraph> graphs) {
        return graphs.stream()
                .flatMap(graph -> graph.members.all().stream().filter(object -> object.holder() == graph))
                .filter(object -> !object.isFrozen && object.baseline.isWritten())
                .map(object ->
                        new HostView(object, copyOf(object), object.baseline.writtenFirst, object.baseline.writtenEnd))
                .toList();
    }

    /** Call this after the download. The next upload sends these objects whether they change or not. */
    static void watch(List<HostView> views) {
        rebase(views);
        Slices.forEach(views, view -> view.object.baseline.noteWritten(0, view.object.length()));
    }

    /** Call this after the upload, for those that were untouched before it. */
    static void restore(List<HostView> untouched) {
        List<HostView> views = Slices.filter(untouched, view -> !view.object.isDropped);
        Slices.forEach(views, HostView::putBack);
        rebase(views);
    }

    /** Call this in the end. */
    void free() {
        if (object.host instanceof NativeMemory) {
            Raw.freeMemory((long) copy);
        }
    }

    private void putBack() {
        if (object.host instanceof NativeMemory memory) {
            Raw.copyMemory(null, (long) copy, null, memory.address, memory.bytes);
        } else {
            copyPlaces(object, copy, object.host);
        }
        object.baseline.noteWritten(writtenFirst, writtenEnd);
    }

    private static Object copyOf(KeptObject object) {
        if (object.host instanceof NativeMemory memory) {
            long copy = Raw.reallocateMemory(0, memory.bytes);
            Raw.copyMemory(null, memory.address, null, copy, memory.bytes);
            return copy;
        }
        Class<?> type = object.host.getClass();
        Object copy = type.isArray()
                ? Array.newInstance(type.getComponentType(), (int) object.length())
                : Raw.allocateInstance(type);
        copyPlaces(object, object.host, copy);
        return copy;
    }

    private static void copyPlaces(KeptObject object, Object from, Object to) {
        if (object.type.isArray) {
            System.arraycopy(from, 0, to, 0, (int) object.length());
            return;
        }
        for (Member field : object.type.fields) {
            if (object.type.ofView.contains(field)) {
                continue;
            } else if (field.isReference()) {
                Raw.putReference(to, field.hostOffset(), Raw.getReference(from, field.hostOffset()));
            } else {
                Raw.putBits(
                        to, field.hostOffset(), field.width(), Raw.getBits(from, field.hostOffset(), field.width()));
            }
        }
    }

    private static void rebase(List<HostView> views) {
        new Pieces(views.size(), place -> views.get(place).object).forEach(Baseline::record);
        Slices.forEach(views, view -> {
            if (view.object.baseline instanceof CopiedBaseline copied) {
                copied.recordReferences();
            }
        });
    }
}
