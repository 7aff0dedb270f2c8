package org.trifort.rootbeer.runtime;

import dev.sassafras.Atomics;

/** A counter that threads may share. It starts at 0. */
public class RootbeerAtomicInt {
    private final int[] count = new int[1];

    public RootbeerAtomicInt() {}

    /** Returns the old value. */
    public int atomicAdd(int value) {
        return Atomics.add(count, 0, value);
    }

    @Override
    public String toString() {
        return Integer.toString(count[0]);
    }
}
