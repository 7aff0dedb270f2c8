package dev.sassafras.internal.commit;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.IdentityHashes;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.stage.StagedGraph;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;
import dev.sassafras.internal.walk.Refusals;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Turns the device's references into the host's after a launch: a host object is itself, and one that was made on the
 * device is made again here, once. It changes no object that the host had before.
 */
public final class Arrivals {
    private static final int BACKTRACE_WORDS = 3;

    private final StagedGraph staged;
    private final TransferPlan plan;
    private final HostAddresses hostAddresses;
    private final HeapPages heap;
    private final StackTraces traces;
    private final MadeObjects made = new MadeObjects();
    /** The launching thread's, for when it works alone. */
    final Maker maker = new Maker(true);

    /** A trace ends in the launching thread's frames, so that thread makes them all. */
    private final Queue<Trace> wantedTraces = new ConcurrentLinkedQueue<>();

    private record Trace(Throwable thrown, long backtrace, boolean isOfNewObject) {}

    /** The heap is given by its used part. */
    public Arrivals(StagedGraph staged, long heapStart, long heapBytes) {
        this.staged = staged;
        this.plan = staged.graph.plan;
        this.hostAddresses = new HostAddresses(staged);
        this.heap = new HeapPages(staged.memory, heapStart, heapBytes);
        this.traces = new StackTraces(plan.kernel);
    }

    /** The object at an address, with all that it reaches. */
    public Object complete(long address) {
        Object object = maker.complete(address);
        makeTraces();
        return object;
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

    public StackTraces traces() {
        return traces;
    }

    long fetchedBytes() {
        return heap.fetchedBytes();
    }

    /** Like {@link #complete}, but it makes nothing: it gives null for a new object that has not been met. */
    Object find(long address) {
        if (address == 0) {
            return null;
        }
        if (!heap.contains(address, Abi.HEADER_BYTES) || address % Abi.OBJECT_ALIGNMENT != 0) {
            Object kept = keptAt(address);
            return kept != null ? kept : staged.graph.object(hostEntry(address));
        }
        return made.find(heap.locate(address + Abi.HEADER_LOCK_OWNER));
    }

    /** Has {@link #makeTraces} prepare the frames for a host's exception that the kernel has filled in again. */
    void wantTrace(Throwable thrown, long backtrace) {
        wantedTraces.add(new Trace(thrown, backtrace, false));
    }

    void makeTraces() {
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

    private Object make(long address) {
        TypePlan type = typeAt(address);
        if (type.returnRefusal != null) {
            throw refused(type, type.returnRefusal);
        }
        Object object;
        if (type.isArray()) {
            requireInHeap(address, Abi.ARRAY_DATA);
            int length = Raw.getInt(null, heap.locate(address + Abi.ARRAY_LENGTH));
            requireInHeap(address + Abi.ARRAY_DATA, (long) length * type.bytes);
            object = Array.newInstance(type.type().getComponentType(), length);
        } else {
            requireInHeap(address, type.bytes);
            object = Raw.allocateInstance(type.type());
        }
        int hash = Raw.getInt(null, heap.locate(address + Abi.HEADER_HASH));
        if (hash != 0 && !IdentityHashes.install(object, hash)) {
            throw refused(
                    type,
                    "the kernel used its identity hash, which this JVM does not let it keep. Give the class a hashCode"
                            + " method, or make such objects on the host");
        }
        return object;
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

    private void requireInHeap(long address, long bytes) {
        if (!heap.contains(address, bytes)) {
            throw corrupt(address);
        }
    }

    private DeviceException refused(TypePlan type, String reason) {
        return new DeviceException("The " + type.type().getTypeName() + " that the kernel "
                + plan.kernel.compiled().name() + " made cannot come to the host: " + reason);
    }

    private DeviceException corrupt(long address) {
        return new DeviceException("The kernel " + plan.kernel.compiled().name() + " left a reference to no object (0x"
                + Long.toHexString(address)
                + "). Unless it runs with boundsChecks = false, this is a bug in Sassafras");
    }

    /** One thread's part in the work. Whichever thread first meets an object fills it. */
    final class Maker {
        private final MadeObjects.Adder adder;
        /** The addresses of the objects that it has made and not filled. */
        private long[] blank = {};

        private int blankCount;

        Maker(boolean isAlone) {
            this.adder = made.new Adder(isAlone);
        }

        /** The object at an address. What that reaches is filled once all threads have ended their slices. */
        Object complete(long address) {
            Object object = resolve(address);
            while (blankCount > 0) {
                long next = blank[--blankCount];
                fill(next == address ? object : made.find(heap.locate(next + Abi.HEADER_LOCK_OWNER)), next);
            }
            return object;
        }

        private Object resolve(long address) {
            Object object = find(address);
            if (object != null || address == 0) {
                return object;
            }
            object = make(address);
            if (!adder.add(heap.locate(address + Abi.HEADER_LOCK_OWNER), object)) {
                return find(address);
            }
            if (blankCount == blank.length) {
                blank = Arrays.copyOf(blank, 2 * blankCount + 4);
            }
            blank[blankCount++] = address;
            return object;
        }

        private void fill(Object object, long address) {
            TypePlan type = typeAt(address);
            long elements = address + Abi.ARRAY_DATA;
            if (type.kind == TypePlan.Kind.INSTANCE) {
                fillFields(object, type.fields.all, address);
            } else if (object instanceof Object[] array) {
                for (int i = 0; i < array.length; i++) {
                    array[i] = resolve(word(elements + (long) i * Long.BYTES));
                }
            } else {
                heap.copyElements(elements, object, type.hostElements, (long) Array.getLength(object) * type.bytes);
            }
        }

        private void fillFields(Object object, Member[] fields, long address) {
            for (Member field : fields) {
                long bits = Raw.getBits(null, heap.locate(address + field.deviceOffset()), field.width());
                if (!field.isReference()) {
                    Raw.putBits(object, field.hostOffset(), field.width(), bits);
                } else if (bits != 0 && field != ThrowableFields.BACKTRACE) {
                    Raw.putReference(object, field.hostOffset(), resolve(bits));
                }
            }
            if (object instanceof Throwable thrown) {
                wantedTraces.add(new Trace(thrown, word(address + ThrowableFields.BACKTRACE.deviceOffset()), true));
            }
        }
    }
}
