package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.HostLocks;
import dev.sassafras.internal.host.IdentityHashes;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.host.ThrowableFields;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.types.TypePlan;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * One thread's part in making a kernel's new objects on the host. Whichever thread first meets an object makes it blank,
 * and later fills it along with others of its class, a field at a time.
 */
public final class Maker {
    /** So many are filled at once, while their copies are in the cache. */
    private static final int BATCH = 128;

    private final Arrivals arrivals;
    private final HeapPages heap;
    private final MadeObjects.Adder adder;
    private final Map<Integer, Blanks> byId = new HashMap<>();
    private final ArrayDeque<Blanks> unfilled = new ArrayDeque<>();
    private Blanks last;
    private int blankCount;

    /** Keeps the JIT from dropping loads. */
    private long prefetched;

    /** Objects of one class, with the addresses of the copies of instances, or of arrays on the device. */
    private static final class Blanks {
        final TypePlan type;
        final Class<?> host;
        Object[] objects = {};
        long[] sources = {};
        int filled;
        int count;

        Blanks(TypePlan type) {
            this.type = type;
            this.host = type.isArray() ? type.type().getComponentType() : type.type();
        }
    }

    /** @param isAlone whether no other thread can meet the same objects meanwhile */
    public Maker(Arrivals arrivals, boolean isAlone) {
        this.arrivals = arrivals;
        this.heap = arrivals.heap;
        this.adder = arrivals.made.new Adder(isAlone);
    }

    /** The object at an address. What it reaches is whole once every maker has {@linkplain #fill filled}. */
    public Object resolve(long address) {
        if (blankCount >= BATCH) {
            fill();
        }
        return meet(address);
    }

    /** Resolves a column of addresses, and fills. */
    public Object[] resolveAll(long column, int length) {
        Object[] objects = new Object[length];
        for (int first = 0; first < length; first += BATCH) {
            int end = Math.min(length, first + BATCH);
            // The misses of this loop overlap, as those of the next would not.
            for (int i = first; i < end; i++) {
                long address = Raw.getLong(null, column + (long) i * Long.BYTES);
                prefetched += arrivals.isInHeap(address) ? Raw.getLong(null, heap.locate(address)) : 0;
            }
            for (int i = first; i < end; i++) {
                objects[i] = meet(Raw.getLong(null, column + (long) i * Long.BYTES));
            }
            fill();
        }
        return objects;
    }

    public void fill() {
        for (Blanks blanks; (blanks = unfilled.peek()) != null; ) {
            int end = Math.min(blanks.count, blanks.filled + BATCH);
            if (blanks.type.isArray()) {
                fillArrays(blanks, end);
            } else {
                fillInstances(blanks, end);
            }
            blanks.filled = end;
            if (end == blanks.count) {
                unfilled.remove();
                blanks.filled = 0;
                blanks.count = 0;
            }
        }
        blankCount = 0;
    }

    private Object meet(long address) {
        if (!arrivals.isInHeap(address)) {
            return arrivals.hostObject(address);
        }
        long lockWord = heap.locate(address + Abi.HEADER_LOCK_OWNER);
        Object object = arrivals.made.find(lockWord);
        if (object != null) {
            return object;
        }
        long header = heap.locate(address);
        int id = Raw.getInt(null, header + Abi.HEADER_TYPE);
        Blanks blanks = last != null && last.type.id == id ? last : blanksOf(id);
        TypePlan type = blanks.type;
        object = type.isArray() ? makeArray(blanks, address) : Raw.allocateInstance(blanks.host);
        if (arrivals.made.isLocked(lockWord) && HostLocks.isPartOfLock(object)) {
            throw HostLocks.leftLocked("that it made");
        }
        int hash = Raw.getInt(null, header + Abi.HEADER_HASH);
        if (hash != 0) {
            installHash(type, object, hash);
        }
        if (!adder.add(lockWord, object)) {
            return arrivals.made.find(lockWord);
        }
        if (!type.isArray()) {
            arrivals.requireInHeap(address, type.bytes);
        }
        add(blanks, object, type.isArray() ? address : heap.locate(address, type.bytes));
        return object;
    }

    private void add(Blanks blanks, Object object, long source) {
        if (blanks.count == 0) {
            unfilled.add(blanks);
        }
        if (blanks.count == blanks.objects.length) {
            blanks.objects = Arrays.copyOf(blanks.objects, 4 * blanks.count + 8);
            blanks.sources = Arrays.copyOf(blanks.sources, blanks.objects.length);
        }
        blanks.objects[blanks.count] = object;
        blanks.sources[blanks.count++] = source;
        blankCount++;
    }

    private Blanks blanksOf(int id) {
        last = byId.get(id);
        if (last == null) {
            TypePlan type = arrivals.plan.reported(id);
            if (type.returnRefusal != null) {
                throw arrivals.refused(type, type.returnRefusal);
            }
            last = new Blanks(type);
            byId.put(id, last);
        }
        return last;
    }

    private Object makeArray(Blanks blanks, long address) {
        arrivals.requireInHeap(address, Abi.ARRAY_DATA);
        int length = Raw.getInt(null, heap.locate(address + Abi.ARRAY_LENGTH));
        arrivals.requireInHeap(address + Abi.ARRAY_DATA, (long) length * blanks.type.bytes);
        return Array.newInstance(blanks.host, length);
    }

    private void installHash(TypePlan type, Object object, int hash) {
        if (!IdentityHashes.install(object, hash)) {
            throw arrivals.refused(
                    type,
                    "the kernel used its identity hash, which this JVM does not let it keep. Give the class a hashCode"
                            + " method, or make such objects on the host");
        }
    }

    private void fillArrays(Blanks blanks, int end) {
        TypePlan type = blanks.type;
        for (int i = blanks.filled; i < end; i++) {
            Object array = blanks.objects[i];
            long elements = blanks.sources[i] + Abi.ARRAY_DATA;
            if (array instanceof Object[] references) {
                for (int k = 0; k < references.length; k++) {
                    references[k] = meet(Raw.getLong(null, heap.locate(elements + (long) k * Long.BYTES)));
                }
            } else {
                heap.copyElements(elements, array, type.hostElements, (long) Array.getLength(array) * type.bytes);
            }
        }
    }

    private void fillInstances(Blanks blanks, int end) {
        for (Member field : blanks.type.fields.all) {
            if (field.isReference()) {
                fillReferences(blanks, end, field);
            } else {
                FieldLoops.fill(blanks.objects, blanks.sources, blanks.filled, end, field);
            }
        }
    }

    private void fillReferences(Blanks blanks, int end, Member field) {
        for (int i = blanks.filled; i < end; i++) {
            long target = Raw.getLong(null, blanks.sources[i] + field.deviceOffset());
            if (field == ThrowableFields.BACKTRACE) {
                arrivals.wantTrace((Throwable) blanks.objects[i], target, true);
            } else if (target != 0) {
                Raw.putReference(blanks.objects[i], field.hostOffset(), meet(target));
            }
        }
    }
}
