package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Makes a block's shared arrays when it begins. Each has a cell of shared memory, at an offset that is given here. */
@Unchecked
final class SharedArrays {
    private SharedArrays() {}

    /** The compiler puts the array in the place of this result. The call is there to be refused outside a launch. */
    @Replaces({
        "dev/sassafras/Shared.bytes(I)[B",
        "dev/sassafras/Shared.ints(I)[I",
        "dev/sassafras/Shared.longs(I)[J",
        "dev/sassafras/Shared.floats(I)[F",
        "dev/sassafras/Shared.doubles(I)[D"
    })
    static Object use(int length) {
        return null;
    }

    /** All threads call this, and then meet. */
    @AlwaysInline
    static void prepare(int cell, int length, int typeId, int elementBytes) {
        int data = cell + Abi.SHARED_DATA;
        if (Blocks.place() == 0) {
            Raw.storeShared(data - Abi.ARRAY_DATA + Abi.HEADER_TYPE, (long) typeId);
            Raw.storeShared(data - Abi.ARRAY_DATA + Abi.HEADER_LOCK_OWNER, 0L);
            Raw.storeShared(data - Abi.ARRAY_DATA + Abi.ARRAY_LENGTH, (long) length);
        }
        int bytes = length * elementBytes;
        for (int offset = Blocks.place() * Long.BYTES; offset < bytes; offset += Blocks.size() * Long.BYTES) {
            Raw.storeShared(data + offset, 0L);
        }
    }

    @AlwaysInline
    static Object arrayIn(int cell) {
        return Raw.sharedObject(cell + Abi.SHARED_DATA - Abi.ARRAY_DATA);
    }

    /** The cell that the host chose. The shift shows the assembler that it is aligned. */
    @AlwaysInline
    static int plannedCell(int slot) {
        return Raw.constantInt(Raw.launchBlock(), slotOffset(slot)) * Abi.SHARED_ALIGNMENT;
    }

    @AlwaysInline
    static int plannedLength(int slot) {
        return Raw.constantInt(Raw.launchBlock(), slotOffset(slot) + Integer.BYTES);
    }

    /** If the host planned for another length, it is told this one. */
    @AlwaysInline
    static Object plannedArray(int slot, int length) {
        if (length != plannedLength(slot)) {
            Raw.store(Raw.launchBlock(), Abi.LAUNCH_SHARED_REQUEST, (long) length << Integer.SIZE | slot);
            Stopping.rerun(Abi.RERUN_SHARED);
        }
        return arrayIn(plannedCell(slot));
    }

    @AlwaysInline
    private static long slotOffset(int slot) {
        return Abi.LAUNCH_SLOTS + (long) slot * Long.BYTES;
    }
}
