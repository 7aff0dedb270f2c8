package dev.sassafras.internal.jni;

/**
 * What a kernel does with one field of the host's objects.
 *
 * @param owner the type that declares it
 * @param sharing the {@code SHARING_} bits of {@link Abi}
 * @param arrayUse what it does with an array found there; with {@link Image#NONE} it takes at most the length
 */
public record FieldUse(
        int owner,
        String name,
        String descriptor,
        int offset,
        boolean read,
        boolean written,
        int sharing,
        int arrayUse) {}
