package dev.sassafras.internal.columns;

import dev.sassafras.internal.columns.Descriptions.Fields;
import dev.sassafras.internal.host.FieldLoops;
import dev.sassafras.internal.host.Layout;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.TypePlan;
import java.lang.reflect.Array;
import java.util.Arrays;

/** A group of arrays, such as those of strings. They travel as one column of words, in the device's layout. */
final class SmallArrays extends Group {
    /** Copying a larger one for each reference may cost far more than finding out whether it is shared. */
    static final int MOST_BYTES = 256;

    private final ArrayAccesses.Access access;

    /** From the group's address, with its end last. */
    private final int[] offsets;

    private long before;
    private long after;

    SmallArrays(
            Batch batch, TypePlan type, Object[] arrays, int[] offsets, ArrayAccesses.Access access, Passage passage) {
        super(batch, type, arrays, offsets[arrays.length], passage);
        this.access = access;
        this.offsets = offsets;
    }

    /** The size of the elements that travel. */
    static long dataBytes(TypePlan type, ArrayAccesses.Access access, Object array) {
        return access.needsElements() ? (long) Array.getLength(array) * type.bytes : 0;
    }

    static int[] offsetsOf(TypePlan type, ArrayAccesses.Access access, Object[] arrays) {
        int[] offsets = new int[arrays.length + 1];
        for (int i = 0; i < arrays.length; i++) {
            long bytes = Abi.ARRAY_DATA + dataBytes(type, access, arrays[i]);
            offsets[i + 1] = offsets[i] + (int) Layout.align(bytes, Abi.OBJECT_ALIGNMENT);
        }
        return offsets;
    }

    @Override
    long address(int place) {
        return address + offsets[place];
    }

    @Override
    int placeAt(long target) {
        return Arrays.binarySearch(offsets, (int) (target - address));
    }

    @Override
    void gather(Batch batch, int depth) {
        boolean refers = type.kind == TypePlan.Kind.REFERENCE_ARRAY;
        // No word of a header is negative, so each passes for an address.
        before = batch.column(words(), refers ? Abi.KIND_REFERENCES : Long.BYTES);
        long[] targets = refers && access.read
                ? batch.place(elements(), batch.gathering.plan.accesses.elements(access), false, depth + 1)
                : null;
        for (int i = 0, next = 0; i < objects.length; i++) {
            long copy = before + offsets[i];
            int length = Array.getLength(objects[i]);
            Raw.putLong(null, copy + Abi.HEADER_TYPE, header(i));
            Raw.putLong(null, copy + Abi.HEADER_LOCK_OWNER, 0);
            Raw.putLong(null, copy + Abi.ARRAY_LENGTH, length);
            if (targets != null) {
                for (int k = 0; k < length; k++) {
                    Raw.putLong(null, copy + Abi.ARRAY_DATA + (long) k * Long.BYTES, targets[next++]);
                }
            } else if (access.needsElements()) {
                FieldLoops.copyElements(
                        objects[i], type.hostElements, null, copy + Abi.ARRAY_DATA, (long) length * type.bytes);
            }
        }
    }

    @Override
    String stepTo(int place, Object target) {
        for (int i = 0; objects[place] instanceof Object[] array && i < array.length; i++) {
            if (array[i] == target) {
                return "[" + i + "]";
            }
        }
        return null;
    }

    @Override
    void describeChanges(Descriptions down, Slabs staging) {
        if (access.written) {
            after = staging.take(bytes);
            down.add(words(), Long.BYTES, after);
        }
    }

    @Override
    void store() {
        for (int i = 0; access.written && i < objects.length; i++) {
            long elements = offsets[i] + Abi.ARRAY_DATA;
            for (long at = 0, end = dataBytes(type, access, objects[i]); at < end; at += type.bytes) {
                long bits = Raw.getBits(null, after + elements + at, type.bytes);
                if (bits != Raw.getBits(null, before + elements + at, type.bytes)) {
                    Raw.putBits(objects[i], type.hostElements + at, type.bytes, bits);
                }
            }
        }
    }

    /** Those of all the arrays, end to end. */
    private Object[] elements() {
        Object[] all = new Object[(int) ((bytes - (long) objects.length * Abi.ARRAY_DATA) / Long.BYTES)];
        for (int i = 0, next = 0; i < objects.length; i++) {
            for (Object element : (Object[]) objects[i]) {
                all[next++] = element;
            }
        }
        return all;
    }

    private Fields words() {
        return new Fields(address, Long.BYTES, (int) (bytes / Long.BYTES));
    }
}
