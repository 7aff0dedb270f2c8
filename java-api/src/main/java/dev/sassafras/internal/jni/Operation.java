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
    /** The {@code IndexTerm}, the {@code Combiner}, an {@code Object[]} for a result that is an object, and the items or null. */
    REDUCE_RANGE,
    REDUCE_RANGE_TO_INT,
    REDUCE_RANGE_TO_LONG,
    REDUCE_RANGE_TO_FLOAT,
    REDUCE_RANGE_TO_DOUBLE,
    /** Likewise, with an {@code ItemTerm}. */
    REDUCE_ITEMS,
    REDUCE_ITEMS_TO_INT,
    REDUCE_ITEMS_TO_LONG,
    REDUCE_ITEMS_TO_FLOAT,
    REDUCE_ITEMS_TO_DOUBLE,
    /** The accumulator, the merger, an {@code Object[]} for the result, the items or null, and the factory. */
    COLLECT_RANGE,
    COLLECT_ITEMS,
    /** The operator, and an {@code Object[]} that holds the array. */
    SCAN_INTS,
    SCAN_LONGS,
    SCAN_FLOATS,
    SCAN_DOUBLES,
    /** The {@code TaskKernel}, an {@code Object[]} of the first tasks, and the {@code TaskQueue}. */
    DRAIN,
    /** A {@code Kernel[]} with no nulls. */
    RUN,
    /** The {@code Kernel}, and the {@code Grid}. */
    LAUNCH
}
