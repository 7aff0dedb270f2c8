package dev.sassafras.internal;

/** The method of {@code Device} that a launch comes from, in the order of the kernel image's operations. */
public enum Operation {
    FOR_EACH_INDEX,
    FOR_EACH_POINT,
    FOR_EACH_ITEM,
    MAP_ITEMS,
    MAP_RANGE,
    RUN
}
