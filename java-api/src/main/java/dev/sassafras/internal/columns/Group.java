package dev.sassafras.internal.columns;

import dev.sassafras.internal.commit.Maker;
import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.types.TypePlan;

/** Objects of one class that one reference column leads to. They lie side by side on the device. */
abstract sealed class Group permits Instances, SmallArrays {
    final TypePlan type;
    final Object[] objects;
    final long address;
    final long bytes;

    /** Null if they are {@linkplain Passage#COPIED copied}. */
    final Repeats.Hashed hashes;

    Group(Batch batch, TypePlan type, Object[] objects, long bytes, Passage passage) {
        this.type = type;
        this.objects = objects;
        this.bytes = bytes;
        this.address = batch.gathering.device.take(bytes);
        this.hashes = passage == Passage.DISTINCT ? Repeats.Hashed.of(objects, batch.gathering.staging) : null;
    }

    /** Where the object at a place among them lies. */
    abstract long address(int place);

    /** The place of the object that lies at an address, which is within the group; or a negative number. */
    abstract int placeAt(long address);

    /** Packs their columns, and goes on to what they lead to. */
    abstract void gather(Batch batch, int depth);

    /** The last step of a way to the target from the object at a place, or null if that does not refer to it. */
    abstract String stepTo(int place, Object target);

    /** Adds the columns that the kernel may have written, with room for their values. */
    abstract void describeChanges(Descriptions down, Slabs staging);

    /** With those fetched, makes the new objects that they refer to. */
    void prepare(Maker maker) {}

    abstract void store();

    /** The first word of an object's header. */
    final long header(int place) {
        return (long) (type.isIdentityObserved ? System.identityHashCode(objects[place]) : 0)
                        << Byte.SIZE * Abi.HEADER_HASH
                | type.id;
    }
}
