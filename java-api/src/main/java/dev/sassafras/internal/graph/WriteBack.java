package dev.sassafras.internal.graph;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;

/**
 * Stores what a kernel changed into the host's objects, and nothing else: host threads may be writing the neighbours.
 *
 * <p>It goes over the changes twice. The first pass makes every new object and meets every reason to refuse; only the
 * second stores, so a refusal or a lack of memory leaves the host whole.
 */
public final class WriteBack {
    private final StagedGraph staged;
    private final HostGraph graph;
    private final Arrivals arrivals;
    /** The addresses of two copies of the written region. */
    private final long before;

    private final long after;
    private boolean storing;

    private WriteBack(Outcome outcome, Arrivals arrivals) {
        this.staged = outcome.staged;
        this.graph = staged.graph;
        this.arrivals = arrivals;
        this.before = staged.staging;
        this.after = outcome.fetchWritten();
    }

    /** Returns the number of bytes that the launch has fetched from the device, all told. */
    public static long apply(Outcome outcome, Arrivals arrivals) {
        WriteBack writeBack = new WriteBack(outcome, arrivals);
        writeBack.visitChanges();
        arrivals.fillAll();
        // A host thread that finds a new object must see its fields.
        VarHandle.releaseFence();
        long arrayBytes = writeBack.storeLargeArrays();
        writeBack.storing = true;
        writeBack.visitChanges();
        VarHandle.fullFence();
        return outcome.fetchedBytes() + arrivals.fetchedBytes() + arrayBytes;
    }

    private long storeLargeArrays() {
        long bytes = 0;
        for (Placement.LargeArray array : staged.placement.largeArrays) {
            if (array.written()) {
                long elements = staged.address(array.entry()) + Abi.ARRAY_DATA;
                bytes += staged.memory.stream()
                        .writeBackArray(graph.object(array.entry()), elements, elements + array.snapshotDistance());
            }
        }
        return bytes;
    }

    private void visitChanges() {
        Placement placement = staged.placement;
        for (int entry = 1; placement.writtenBytes > placement.launchBlockBytes && entry < graph.size(); entry++) {
            long offset = placement.offset(entry);
            if (offset >= placement.writtenBytes || graph.isKept(entry)) {
                continue;
            }
            TypePlan type = graph.type(entry);
            if (type.kind == TypePlan.Kind.INSTANCE) {
                visitFields(graph.object(entry), type.fields.written, offset);
            } else if (type.kind == TypePlan.Kind.REFERENCE_ARRAY) {
                visitReferences((Object[]) graph.object(entry), offset + Abi.ARRAY_DATA);
            } else if (type.kind == TypePlan.Kind.PRIMITIVE_ARRAY && storing) {
                storePrimitives(graph.object(entry), type, offset + Abi.ARRAY_DATA);
            }
        }
        Root[] roots = graph.plan.roots;
        for (int slot = 0; slot < roots.length; slot++) {
            if (roots[slot] instanceof Root.Static field && field.use().written()) {
                visitField(
                        field.owner().get(),
                        field.offset(),
                        field.isReference(),
                        field.width(),
                        Placement.slotOffset(slot));
            }
        }
    }

    private void visitFields(Object object, Member[] fields, long offset) {
        boolean refilled = false;
        for (Member field : fields) {
            long at = offset + field.deviceOffset();
            if (field == ThrowableFields.BACKTRACE) {
                refilled = differs(at, Long.BYTES);
            } else {
                visitField(object, field.hostOffset(), field.isReference(), field.width(), at);
            }
        }
        if (refilled) {
            long backtrace = Raw.getLong(null, after + offset + ThrowableFields.BACKTRACE.deviceOffset());
            StackTraceElement[] frames = arrivals.frames(object, backtrace);
            if (storing) {
                ThrowableFields.setFilledInFrames((Throwable) object, frames);
            }
        }
    }

    private void visitField(Object base, long hostOffset, boolean isReference, int width, long at) {
        if (isReference) {
            if (differs(at, Long.BYTES)) {
                Object value = arrivals.resolve(Raw.getLong(null, after + at));
                if (storing) {
                    Raw.putReference(base, hostOffset, value);
                }
            }
        } else if (storing && differs(at, width)) {
            Raw.putBits(base, hostOffset, width, Raw.getBits(null, after + at, width));
        }
    }

    private void visitReferences(Object[] array, long elements) {
        for (int i = 0; i < array.length; i++) {
            long at = elements + (long) i * Long.BYTES;
            if (differs(at, Long.BYTES)) {
                Object value = arrivals.resolve(Raw.getLong(null, after + at));
                if (storing) {
                    array[i] = value;
                }
            }
        }
    }

    /** Compares a word at a time. The last word may end in padding, which no element is taken from. */
    private void storePrimitives(Object array, TypePlan type, long elements) {
        int width = type.bytes;
        long bytes = (long) Array.getLength(array) * width;
        for (long word = 0; word < bytes; word += Long.BYTES) {
            if (differs(elements + word, Long.BYTES)) {
                for (long at = word, end = Math.min(bytes, word + Long.BYTES); at < end; at += width) {
                    visitField(array, type.hostElements + at, false, width, elements + at);
                }
            }
        }
    }

    private boolean differs(long at, int width) {
        return Raw.getBits(null, before + at, width) != Raw.getBits(null, after + at, width);
    }
}
