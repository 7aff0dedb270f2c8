package dev.sassafras.internal.resident;

import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;

/** Finds what the host has written to a kept object and not uploaded. */
public final class UploadCheck {
    private UploadCheck() {}

    /** Returns the step to one of these fields that the host has changed, or null. For elements it is empty. */
    public static String findChange(KeptObject object, long mask) {
        for (int i = 0; !object.isFrozen && i < object.agreed.length; i++) {
            if ((mask & KeptType.bit(i)) != 0 && object.agreed[i] != digest(object, i)) {
                return object.type.isArray ? "" : object.step(i);
            }
        }
        return null;
    }

    /** Notes that these fields are the same on both sides. */
    static void record(KeptObject object, long mask) {
        if (object.agreed == null) {
            object.agreed = new long[object.type.isArray ? 1 : object.type.fields.length];
        }
        for (int i = 0; !object.isFrozen && i < object.agreed.length; i++) {
            if ((mask & KeptType.bit(i)) != 0) {
                object.agreed[i] = digest(object, i);
            }
        }
    }

    private static long digest(KeptObject object, int index) {
        if (object.type.isArray) {
            return Digests.ofArray(object.host);
        }
        Member field = object.type.fields[index];
        return field.isReference()
                ? System.identityHashCode(object.hostEdge(index))
                : Raw.getBits(object.host, field.hostOffset(), field.width());
    }
}
