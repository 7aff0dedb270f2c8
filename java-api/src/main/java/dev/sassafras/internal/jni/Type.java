package dev.sassafras.internal.jni;

/** A type that a kernel names. */
public sealed interface Type {
    /** A class, an interface or an array type, named as by {@link Class#getName}. */
    record NamedType(String name) implements Type {}

    /** A lambda's class. */
    record LambdaType(Lambda lambda) implements Type {}
}
