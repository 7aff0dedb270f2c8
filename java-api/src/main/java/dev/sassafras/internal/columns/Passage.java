package dev.sassafras.internal.columns;

import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.FieldUse;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Role;
import dev.sassafras.internal.jni.Slot;
import dev.sassafras.internal.types.ArrayAccesses;
import dev.sassafras.internal.types.Sharing;
import dev.sassafras.internal.types.TransferPlan;
import dev.sassafras.internal.types.TypePlan;

/** How an object that an item leads to gets to the device. */
enum Passage {
    /** In columns, once for each reference to it. The kernel cannot tell such copies apart. */
    COPIED,
    /** In columns, if it turns out to be reached only once. */
    DISTINCT,
    /** By the walk. */
    SHARED;

    /** Decides for one kernel. */
    static final class Rules {
        /** To an item that is an array. */
        final int itemAccess;

        private final ArrayAccesses accesses;
        private final boolean keepsData;
        private final boolean writesArrays;

        /** Its stores may have to be one transaction, which knows only the walk's objects. */
        private final boolean synchronises;

        Rules(TransferPlan plan, boolean keepsData) {
            CompiledKernel kernel = plan.kernel.compiled();
            int ofResults = Image.NONE;
            int ofItems = Image.NONE;
            boolean updates = false;
            for (Slot slot : kernel.slots()) {
                if (slot instanceof Slot.ArgumentSlot argument) {
                    ofResults = argument.role() == Role.RESULTS ? argument.arrayUse() : ofResults;
                    ofItems = Cargo.holdsItems(argument.role()) ? argument.arrayUse() : ofItems;
                }
                updates |= slot instanceof Slot.StaticSlot named
                        && isUpdate(named.field().sharing());
            }
            for (FieldUse field : kernel.fields()) {
                updates |= isUpdate(field.sharing());
            }
            boolean writes = false;
            for (int use = 0; use < kernel.arrayUses().size(); use++) {
                writes |= use != ofResults && kernel.arrayUses().get(use).written();
                updates |= isUpdate(kernel.arrayUses().get(use).sharing());
            }
            this.accesses = plan.accesses;
            this.itemAccess = accesses.elements(accesses.get(accesses.of(ofItems)));
            this.keepsData = keepsData;
            this.writesArrays = writes;
            this.synchronises = updates || kernel.usesMonitors();
        }

        /** @param isText whether an array is a string's, which nothing writes */
        Passage of(TypePlan type, int accessNumber, boolean isText) {
            Class<?> host = type.type();
            boolean isPlain = !type.isSuspect()
                    && !type.mayLackCode
                    && type.kind != TypePlan.Kind.CLASS
                    && !Enum.class.isAssignableFrom(host)
                    && !Throwable.class.isAssignableFrom(host)
                    && (type.fields.sharings & ~Sharing.PLAIN.bit()) == 0
                    // Whatever a kept object comes to lead to is read from the host before the items are stored to.
                    && !(keepsData && type.fields.writesReferences);
            boolean mayChange = type.fields.changes;
            if (type.isArray()) {
                ArrayAccesses.Access access = accesses.get(accessNumber);
                isPlain &= access.sharing == Sharing.PLAIN
                        && !access.isAliased()
                        && !(access.written && type.kind == TypePlan.Kind.REFERENCE_ARRAY);
                // It may be written by another way than this.
                mayChange = writesArrays && !isText;
            }
            if (!isPlain) {
                return SHARED;
            }
            return !mayChange && !type.isIdentityObserved ? COPIED : synchronises ? SHARED : DISTINCT;
        }

        private static boolean isUpdate(int sharing) {
            return Sharing.of(sharing) == Sharing.UPDATED;
        }
    }
}
