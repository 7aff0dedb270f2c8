package dev.sassafras.internal.jni;

/** Eight bytes of the launch block. A narrow value lies in the low bytes. */
public sealed interface Slot {
    /** One of the launch's arguments. {@code arrayUse} may be {@link Image#NONE}. */
    record ArgumentSlot(Role role, int arrayUse) implements Slot {}

    /** A static field; its offset means nothing. */
    record StaticSlot(FieldUse field) implements Slot {}

    /** The interned string that equals {@code value}. */
    record StringSlot(String value) implements Slot {}

    /** A type's {@code Class} object. */
    record ClassSlot(int type) implements Slot {}

    /** A {@code Class[]} indexed by type id, with an entry for every class that an object of this launch may have. */
    record ClassTableSlot() implements Slot {}

    /**
     * 1 if threads may use the class, and 0 if it has yet to be initialised.
     *
     * @param earlyStatic null, or a field that the initialiser would use out of turn
     */
    record InitializedSlot(int owner, String earlyStatic) implements Slot {}

    /** Where a {@link BlockNeeds.SizedArray} lies, and its length. */
    record SharedArraySlot() implements Slot {}

    /** The device's id of a type. */
    record TypeIdSlot(int type) implements Slot {}
}
