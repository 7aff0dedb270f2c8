package dev.sassafras.internal.launch;

import dev.sassafras.internal.footprint.Span;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Role;

/** A checked request to run a kernel, the same for every device. */
public sealed interface Launch extends Arguments permits Loop, Reduction, Scan, Drain, GridLaunch, InRounds {
    /** With the kernel object's class, the key by which its code is found. */
    Operation operation();

    /** The user's function, whose class chooses the code. */
    Object kernel();

    /** The number of indices. */
    default int size() {
        return items().size();
    }

    /** Null unless each index has an item. */
    default Items items() {
        return null;
    }

    /** Where the kernel puts its results, or null if it has none. */
    default Object[] results() {
        return null;
    }

    @Override
    default Object argument(Role role) {
        if (role == Role.ITEMS) {
            return items() == null ? null : items().array();
        }
        return role == Role.KERNEL ? kernel() : role == Role.RESULTS ? results() : null;
    }

    default boolean isPlane() {
        return false;
    }

    default int width() {
        return size();
    }

    default int height() {
        return 1;
    }

    /** A launch can be cut between rows: those of a rectangle, or else single indices. */
    default Span rows() {
        return new Span(0, isPlane() ? height() : width());
    }

    static int checked(int extent, String name) {
        if (extent < 0) {
            throw new IllegalArgumentException("The " + name + " must not be negative, but is " + extent);
        }
        return extent;
    }
}
