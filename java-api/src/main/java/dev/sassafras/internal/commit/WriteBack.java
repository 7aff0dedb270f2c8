package dev.sassafras.internal.commit;

import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.HostArrays;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.resident.Rewiring;
import dev.sassafras.internal.stage.LargeArrays;
import dev.sassafras.internal.stage.Placement;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.FieldPlan;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.Sharing;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.HostGraph;
import java.lang.invoke.VarHandle;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;

/**
 * Stores what a kernel changed into the host's objects, and nothing else: host threads may be writing the neighbours.
 *
 * <p>It goes over the changes twice. The first pass makes every new object and meets every reason to refuse; only the
 * second stores, so a refusal or a lack of memory leaves the host whole. That pass only looks up what the first
 * has made. Both run on several threads.
 */
public final class WriteBack {
    /** Fewer bytes of an array are not worth a native call. */
    private static final int LEAST_VECTOR_BYTES = 512;

    private final StagedGraph staged;
    private final Outcome outcome;
    private final HostGraph graph;
    private final Arrivals arrivals;
    /** The addresses of two copies of the written region. */
    private final long before;

    private final long after;
    /** Null unless kept objects now lead elsewhere. */
    private final Rewiring rewiring;

    private final Queue<Integer> longArrays = new ConcurrentLinkedQueue<>();
    private boolean storing;

    private WriteBack(Outcome outcome, Arrivals arrivals, Rewiring rewiring) {
        this.staged = outcome.staged;
        this.outcome = outcome;
        this.graph = staged.graph;
        this.arrivals = arrivals;
        this.rewiring = rewiring;
        this.before = staged.staging;
        this.after = outcome.fetchWritten();
    }

    /** Does all that can be refused, and changes no object that the host had before. */
    public static WriteBack prepare(Outcome outcome, Arrivals arrivals, Rewiring rewiring) {
        WriteBack writeBack = new WriteBack(outcome, arrivals, rewiring);
        writeBack.visitChanges();
        arrivals.makeTraces();
        if (writeBack.rewiring != null) {
            writeBack.rewiring.place();
        }
        // A host thread that finds a new object must see its fields.
        VarHandle.releaseFence();
        return writeBack;
    }

    /** The changes that must be stored in one step, which {@link #store} then leaves out. */
    public Transaction transaction() {
        return Transaction.ofChanges(staged, after, arrivals);
    }

    /** Returns the number of bytes that the launch has fetched from the device, all told. */
    public long store(LargeArrays largeArrays) {
        largeArrays.store(staged.memory.stream(), Span.EMPTY);
        storing = true;
        visitChanges();
        VarHandle.fullFence();
        return outcome.fetchedBytes() + arrivals.fetchedBytes() + largeArrays.bytesDownloaded();
    }

    private void visitChanges() {
        Placement placement = staged.placement;
        int slices = placement.writtenBytes > placement.launchBlockBytes ? Slices.covering(graph.size()) : 0;
        // The first pass is left out where no reference can have changed.
        inSlices(slices, (maker, slice) -> {
            if (storing || placement.mayRewire(slice)) {
                visitSlice(maker, slice);
            }
        });
        for (Integer entry; (entry = longArrays.poll()) != null; ) {
            visitLongArray((Object[]) graph.object(entry), placement.offset(entry) + Abi.ARRAY_DATA);
        }
        inSlices(1, (maker, slice) -> visitStatics(maker));
    }

    /** One thread must do all for a {@link Rewiring}, which is not thread-safe. Storing needs no maker. */
    private void inSlices(int count, ObjIntConsumer<Maker> work) {
        if (storing) {
            Slices.run(count, slice -> work.accept(null, slice));
        } else if (rewiring != null) {
            arrivals.alone(count, work);
        } else {
            arrivals.inSlices(count, false, work);
        }
    }

    private void visitSlice(Maker maker, int slice) {
        Placement placement = staged.placement;
        for (int entry = Slices.firstEntry(slice), end = Slices.end(slice, graph.size()); entry < end; entry++) {
            long offset = placement.offset(entry);
            if (offset >= placement.writtenBytes || graph.isKept(entry)) {
                continue;
            }
            TypePlan type = graph.type(entry);
            if (type.kind == TypePlan.Kind.INSTANCE) {
                visitFields(maker, graph.object(entry), type.fields, offset);
            } else if (type.kind == TypePlan.Kind.REFERENCE_ARRAY) {
                visitArray(maker, entry, offset + Abi.ARRAY_DATA);
            } else if (type.kind == TypePlan.Kind.PRIMITIVE_ARRAY && storing) {
                storePrimitives(graph.object(entry), type, graph.access(entry).sharing, offset + Abi.ARRAY_DATA);
            }
        }
    }

    private void visitStatics(Maker maker) {
        Root[] roots = graph.plan.roots;
        for (int slot = 0; slot < roots.length; slot++) {
            if (roots[slot] instanceof Root.Static field && field.use().written()) {
                visitField(
                        maker,
                        field.owner().get(),
                        field.offset(),
                        field.isReference(),
                        field.width(),
                        field.sharing(),
                        Placement.slotOffset(slot));
            }
        }
    }

    private void visitFields(Maker maker, Object object, FieldPlan fields, long offset) {
        boolean refilled = false;
        for (int i = 0; i < fields.written.length; i++) {
            Member field = fields.written[i];
            long at = offset + field.deviceOffset();
            if (field == ThrowableFields.BACKTRACE) {
                refilled = differs(at, Long.BYTES);
            } else {
                visitField(
                        maker,
                        object,
                        field.hostOffset(),
                        field.isReference(),
                        field.width(),
                        fields.writtenSharing[i],
                        at);
            }
        }
        if (refilled) {
            long backtrace = Raw.getLong(null, after + offset + ThrowableFields.BACKTRACE.deviceOffset());
            if (storing) {
                ThrowableFields.setFilledInFrames((Throwable) object, arrivals.frames(object, backtrace));
            } else {
                arrivals.wantTrace((Throwable) object, backtrace, false);
            }
        }
    }

    private void visitField(
            Maker maker, Object base, long hostOffset, boolean isReference, int width, Sharing sharing, long at) {
        if (isReference) {
            if (differs(at, Long.BYTES)) {
                Object value = target(maker, at);
                if (storing) {
                    Raw.putReference(base, hostOffset, value);
                } else if (rewiring != null) {
                    rewiring.stores.addField(base, hostOffset, value);
                }
            }
        } else if (storing && differs(at, width)) {
            sharing.store(
                    base,
                    hostOffset,
                    width,
                    Raw.getBits(null, before + at, width),
                    Raw.getBits(null, after + at, width));
        }
    }

    /** A long array waits until the slices of entries have ended, and then gets slices of its own. */
    private void visitArray(Maker maker, int entry, long elements) {
        Object[] array = (Object[]) graph.object(entry);
        if (Slices.covering(array.length) > 1) {
            longArrays.add(entry);
        } else {
            visitReferences(maker, array, elements, 0, array.length);
        }
    }

    private void visitLongArray(Object[] array, long elements) {
        inSlices(
                Slices.covering(array.length),
                (maker, slice) ->
                        visitReferences(maker, array, elements, slice << Slices.BITS, Slices.end(slice, array.length)));
    }

    private void visitReferences(Maker maker, Object[] array, long elements, int first, int end) {
        for (int i = first; i < end; i++) {
            long at = elements + (long) i * Long.BYTES;
            if (differs(at, Long.BYTES)) {
                Object value = target(maker, at);
                if (storing) {
                    array[i] = value;
                } else if (rewiring != null) {
                    rewiring.stores.addElement(array, i, value);
                }
            }
        }
    }

    private void storePrimitives(Object array, TypePlan type, Sharing sharing, long elements) {
        long bytes = HostArrays.length(array) * type.bytes;
        if (bytes <= Slices.BYTES) {
            storePrimitives(array, type, sharing, elements, 0, bytes);
        } else {
            Slices.overBytes(bytes, (first, end) -> storePrimitives(array, type, sharing, elements, first, end));
        }
    }

    /** Compares a word at a time. The last word may end in padding, which no element is taken from. */
    private void storePrimitives(Object array, TypePlan type, Sharing sharing, long elements, long first, long bytes) {
        int width = type.bytes;
        if (bytes - first >= LEAST_VECTOR_BYTES && !sharing.accumulates()) {
            int count = (int) ((bytes - first) / width);
            HostArrays.storeChanges(array, after + elements, before + elements, first / width, count);
            return;
        }
        for (long word = first; word < bytes; word += Long.BYTES) {
            if (differs(elements + word, Long.BYTES)) {
                for (long at = word, end = Math.min(bytes, word + Long.BYTES); at < end; at += width) {
                    visitField(
                            null,
                            HostArrays.base(array),
                            HostArrays.start(array, type.hostElements) + at,
                            false,
                            width,
                            sharing,
                            elements + at);
                }
            }
        }
    }

    private Object target(Maker maker, long at) {
        long address = Raw.getLong(null, after + at);
        return storing ? arrivals.find(address) : maker.resolve(address);
    }

    private boolean differs(long at, int width) {
        return Raw.getBits(null, before + at, width) != Raw.getBits(null, after + at, width);
    }
}
