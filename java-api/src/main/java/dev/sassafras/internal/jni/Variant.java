package dev.sassafras.internal.jni;

import java.util.List;

/**
 * One compilation of a kernel. {@link NativeDevice#load} loads its code, and {@link Image#traces} gives its traces.
 *
 * @param separateArrays it needs that no array reached through a written {@link ArrayUse} is reached through another
 * @param parameters what the entry takes after the launch block's address, the width and the height
 * @param collects it holds the collector, which it lacks if it allocates only on its way to a failure
 * @param recursive its depth of calls has no bound, so it checks its stack
 * @param heapFrames its recursion goes on in the heap when the stack is full
 */
public record Variant(
        boolean separateArrays,
        Shape shape,
        List<Parameter> parameters,
        boolean allocates,
        boolean collects,
        boolean recursive,
        boolean heapFrames,
        BlockNeeds blocks,
        String entry) {

    /** How a GPU thread finds its index. */
    public enum Shape {
        LINE,
        PLANE,
        GRID
    }
}
