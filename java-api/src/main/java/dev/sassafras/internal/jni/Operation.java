package dev.sassafras.internal.jni;

/** The method of {@code Device} that a kernel serves. It is only the key by which an image's kernel is found. */
public enum Operation {
    FOR_EACH_INDEX,
    FOR_EACH_POINT,
    FOR_EACH_ITEM,
    MAP_ITEMS,
    MAP_RANGE,
    REDUCE_RANGE,
    REDUCE_RANGE_TO_INT,
    REDUCE_RANGE_TO_LONG,
    REDUCE_RANGE_TO_FLOAT,
    REDUCE_RANGE_TO_DOUBLE,
    REDUCE_ITEMS,
    REDUCE_ITEMS_TO_INT,
    REDUCE_ITEMS_TO_LONG,
    REDUCE_ITEMS_TO_FLOAT,
    REDUCE_ITEMS_TO_DOUBLE,
    COLLECT_RANGE,
    COLLECT_ITEMS,
    SCAN_INTS,
    SCAN_LONGS,
    SCAN_FLOATS,
    SCAN_DOUBLES,
    DRAIN,
    RUN,
    LAUNCH
}
