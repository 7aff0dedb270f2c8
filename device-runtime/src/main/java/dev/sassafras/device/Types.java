package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Questions about types that are known only at run time, answered from the kernel's type table. */
@Unchecked
public final class Types {
    private Types() {}

    @AlwaysInline
    public static long row(int typeId) {
        return table() + (long) typeId * Raw.typeRowBytes();
    }

    @AlwaysInline
    private static long table() {
        return Raw.constantLong(Raw.launchBlock(), Abi.LAUNCH_TYPE_TABLE);
    }

    /** No element is as large as the smallest instance. */
    @AlwaysInline
    public static boolean isArray(Object object) {
        return Raw.constantInt(row(Raw.typeId(object)), Abi.ROW_SIZE) < Abi.HEADER_BYTES;
    }

    public static boolean canStore(Object array, Object value) {
        return value == null
                || isAssignable(Raw.typeId(value), Raw.constantInt(row(Raw.typeId(array)), Abi.ROW_COMPONENT));
    }

    @AlwaysInline
    public static boolean isAssignable(int fromId, int toId) {
        return fromId == toId || hasSupertype(fromId, toId);
    }

    @NeverInline
    private static boolean hasSupertype(int typeId, int supertypeId) {
        long next = table() + Raw.constantInt(row(typeId), Abi.ROW_SUPERTYPES);
        int id;
        do {
            id = Raw.constantInt(next, 0);
            next += Integer.BYTES;
        } while (id != 0 && id != supertypeId);
        return id != 0;
    }
}
