package dev.sassafras.internal.jni;

/**
 * What a kernel does with the elements of the arrays that it reaches in one way.
 *
 * @param sharing the {@code SHARING_} bits of {@link Abi}
 * @param elements the use of the arrays among the elements, or {@link Image#NONE}
 */
public record ArrayUse(boolean read, boolean written, int sharing, int elements) {}
