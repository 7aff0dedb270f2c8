package dev.sassafras.internal.jni;

/** The method of {@code Device} that a kernel serves. The comments give the launch's arguments. */
public enum Operation {
    /** The {@code IndexKernel}. */
    FOR_EACH_INDEX,
    /** The {@code PointKernel}. */
    FOR_EACH_POINT,
    /** The {@code ItemKernel}, and an {@code Object[]} of the items. */
    FOR_EACH_ITEM,
    /** The {@code ItemFunction}, an {@code Object[]} of the items, and an {@code Object[]} for the results. */
    MAP_ITEMS,
    /** The {@code IndexFunction}, and an {@code Object[]} for the results. */
    MAP_RANGE,
    /** A {@code Kernel[]} with no nulls. */
    RUN
}
