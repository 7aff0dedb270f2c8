package dev.sassafras.internal.stream;

/** What a row of stages begins with: a pipeline's own source, or an operation that needs several elements at once. */
interface Source {
    int ALL = Integer.MAX_VALUE;

    /** Does all earlier work. Only so many of the first elements will be used, but it may give more. */
    Batch open(Launcher on, int wanted);
}
