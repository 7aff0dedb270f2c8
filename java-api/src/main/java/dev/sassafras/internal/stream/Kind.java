package dev.sassafras.internal.stream;

/** What a pipeline's elements are. */
enum Kind {
    OBJECT,
    INT,
    LONG,
    /** Only an array that is sorted has these. */
    FLOAT,
    DOUBLE;

    boolean isWide() {
        return this == LONG || this == DOUBLE;
    }

    boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }
}
