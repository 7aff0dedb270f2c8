package dev.sassafras.internal.jni;

/** What one of a launch's arguments is to its kernel. {@code kernel-image} describes each. */
public enum Role {
    KERNEL,
    JOBS,
    ITEMS,
    RESULTS,
    VALUES,
    COMBINER,
    FACTORY,
    QUEUE
}
