package dev.sassafras.internal.commit;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Initialisers;
import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.Slices;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.Refusals;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;

/**
 * Turns the device's references into the host's after a launch: a host object is itself, and one that was made on the
 * device is made again here, once. It changes no object that the host had before.
 */
public final class Arrivals {
    private static final int BACKTRACE_WORDS = 3;

    final TransferPlan plan;
    final HeapPages heap;
    final MadeObjects made = new MadeObjects();

    private final StagedGraph staged;
    private final HostAddresses hostAddresses;
    private final StackTraces traces;

    /** The launching thread's, for when it works alone. */
    private final Maker maker;

    /** A trace ends in the launching thread's frames, so that thread makes them all. */
    private final Queue<Trace> wantedTraces = new ConcurrentLinkedQueue<>();

    /** Null until it matters, which is first on the launching thread. */
    private Boolean isUnderInitialiser;

    private record Trace(Throwable thrown, long backtrace, boolean isOfNewObject) {}

    /** The heap is given by its used part. */
    public Arrivals(StagedGraph staged, long heapStart, long heapBytes) {
        this(staged, new HostAddresses(staged), new HeapPages(staged.memory, heapStart, heapBytes, 0));
    }

    private Arrivals(StagedGraph staged, HostAddresses hostAddresses, HeapPages heap) {
        this.staged = staged;
        this.plan = staged.graph.plan;
        this.hostAddresses = hostAddresses;
        this.heap = heap;
        this.traces = new StackTraces(plan.kernel);
        this.maker = new Maker(this, true);
    }

    /**
     * For a part of the heap whose objects lead to no other part, and that no other {@code Arrivals} serves.
     *
     * @param copy the address of that part's copy, or 0
     */
    public Arrivals within(long heapStart, long heapBytes, long copy) {
        Arrivals part = new Arrivals(staged, hostAddresses, new HeapPages(staged.memory, heapStart, heapBytes, copy));
        part.isUnderInitialiser = isUnderInitialiser;
        return part;
    }

    /** The object at an address, with all that it reaches. */
    public Object complete(long address) {
        Object object = maker.resolve(address);
        maker.fill();
        makeTraces();
        return object;
    }

    /**
     * Works through slices that make objects, on several threads if they may.
     *
     * @param areApart whether no two slices lead to the same new object
     */
    public void inSlices(int count, boolean areApart, ObjIntConsumer<Maker> work) {
        if (count > 1 && isUnderInitialiser == null) {
            isUnderInitialiser = Initialisers.isRunningOne();
        }
        // Another thread that made an object of a class would wait for this one to end that class's initialiser.
        if (count <= 1 || isUnderInitialiser) {
            alone(count, work);
            return;
        }
        Slices.run(count, slice -> {
            Maker own = new Maker(this, areApart);
            work.accept(own, slice);
            own.fill();
        });
    }

    /** Likewise, on the launching thread. */
    void alone(int count, ObjIntConsumer<Maker> work) {
        for (int slice = 0; slice < count; slice++) {
            work.accept(maker, slice);
        }
        maker.fill();
    }

    /** The error for a call that found no code for the object at an address. */
    public DeviceException unknownType(long address) {
        Object kept = keptAt(address);
        if (kept != null) {
            return Refusals.unknownType(plan.kernel, kept.getClass(), "among the resident data");
        }
        return heap.contains(address, Abi.HEADER_BYTES)
                ? Refusals.unknownType(plan.kernel, typeAt(address).type(), "that it made")
                : Refusals.unknownType(staged.graph, hostEntry(address));
    }

    /** The addresses of the heap's used part. */
    public Span heapSpan() {
        return heap.span();
    }

    public StackTraces traces() {
        return traces;
    }

    public long fetchedBytes() {
        return heap.fetchedBytes();
    }

    /** Like {@link #complete}, but it makes nothing: it gives null for a new object that has not been met. */
    Object find(long address) {
        return isInHeap(address) ? made.find(heap.locate(address + Abi.HEADER_LOCK_OWNER)) : hostObject(address);
    }

    boolean isInHeap(long address) {
        return heap.contains(address, Abi.HEADER_BYTES) && address % Abi.OBJECT_ALIGNMENT == 0;
    }

    /** For an address outside the heap. */
    Object hostObject(long address) {
        if (address == 0) {
            return null;
        }
        int entry = hostAddresses.entryAt(address);
        Object object = entry != 0 ? staged.graph.object(entry) : keptAt(address);
        for (int slot = 0; object == null && slot < staged.graph.placed.length; slot++) {
            object = staged.graph.placed[slot] == null ? null : staged.graph.placed[slot].objectAt(address);
        }
        if (object == null) {
            throw corrupt(address);
        }
        return object;
    }

    /** Has {@link #makeTraces} prepare the frames for a new exception, or a host's that the kernel has filled in again. */
    void wantTrace(Throwable thrown, long backtrace, boolean isOfNewObject) {
        wantedTraces.add(new Trace(thrown, backtrace, isOfNewObject));
    }

    /** On the launching thread. */
    public void makeTraces() {
        for (Trace trace; (trace = wantedTraces.poll()) != null; ) {
            StackTraceElement[] frames = frames(trace.thrown, trace.backtrace);
            if (trace.isOfNewObject) {
                ThrowableFields.setFilledInFrames(trace.thrown, frames);
            }
        }
    }

    /** The frames that a backtrace made on the device stands for; null for none. */
    StackTraceElement[] frames(Object thrown, long backtrace) {
        if (backtrace == 0) {
            return null;
        }
        requireInHeap(backtrace, Abi.ARRAY_DATA + BACKTRACE_WORDS * Long.BYTES);
        long words = backtrace + Abi.ARRAY_DATA;
        return traces.of(
                thrown.getClass(), (int) word(words), (int) word(words + Long.BYTES), word(words + 2 * Long.BYTES));
    }

    private TypePlan typeAt(long address) {
        return plan.reported(Raw.getInt(null, heap.locate(address + Abi.HEADER_TYPE)));
    }

    private long word(long address) {
        return Raw.getLong(null, heap.locate(address));
    }

    private Object keptAt(long address) {
        return staged.graph.reach == null ? null : staged.graph.reach.hostObjectAt(address);
    }

    private int hostEntry(long address) {
        int entry = hostAddresses.entryAt(address);
        if (entry == 0) {
            throw corrupt(address);
        }
        return entry;
    }

    void requireInHeap(long address, long bytes) {
        if (!heap.contains(address, bytes)) {
            throw corrupt(address);
        }
    }

    DeviceException refused(TypePlan type, String reason) {
        return new DeviceException("The " + type.type().getTypeName() + " that the kernel "
                + plan.kernel.compiled().name() + " made cannot come to the host: " + reason);
    }

    private DeviceException corrupt(long address) {
        return new DeviceException("The kernel " + plan.kernel.compiled().name() + " left a reference to no object (0x"
                + Long.toHexString(address)
                + "). Unless it runs with boundsChecks = false, this is a bug in Sassafras");
    }
}
