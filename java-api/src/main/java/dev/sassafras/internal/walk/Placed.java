package dev.sassafras.internal.walk;

import dev.sassafras.internal.types.TypePlan;
import java.util.Collection;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Stands for an array among a launch's arguments that goes to the device by itself, with what it leads to. */
public interface Placed {
    /** On the device. */
    long address();

    /** The classes of its objects. */
    default Collection<TypePlan> types() {
        return List.of();
    }

    /** Shows the walk each object that it leads to and leaves to the walk, with the access to one that is an array. */
    default void forEachShared(ObjIntConsumer<Object> visitor) {}

    /** The way to one of those, such as {@code [3].desk}. */
    default String pathTo(Object shared) {
        return "";
    }

    /** Returns null if none of its objects lies there. */
    default Object objectAt(long address) {
        return null;
    }

    /** Whether the kernel may store a reference in it or in its objects. */
    boolean takesReferences();

    /** Shows the parts of the device's memory in which it may. */
    void forEachRoots(Range visitor);

    /** Takes a part of the device's memory. */
    interface Range {
        void accept(long address, long bytes);
    }
}
