package dev.sassafras.internal.jni;

/**
 * A value that the host works out: a slot's value, then each field in turn, then perhaps the array's length or a fact
 * about its rows. It is zero if the way
 * leads through null, or through an object that lacks the field or is no array.
 *
 * @param fields indices into {@link CompiledKernel#fields}
 */
public record Parameter(int slot, int[] fields, boolean length, RowFact rows) {
    /** About an array of rows that can be indexed flat. Each is zero for any other object. */
    public enum RowFact {
        NONE,
        FIRST,
        LENGTH,
        STRIDE,
        EXTENT
    }

    /** How the kernel uses the array that this leads to. */
    public int arrayUse(CompiledKernel kernel) {
        if (fields.length > 0) {
            return kernel.fields().get(fields[fields.length - 1]).arrayUse();
        }
        Slot root = kernel.slots().get(slot);
        return root instanceof Slot.StaticSlot named ? named.field().arrayUse() : ((Slot.ArgumentSlot) root).arrayUse();
    }
}
