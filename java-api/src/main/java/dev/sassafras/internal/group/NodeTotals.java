package dev.sassafras.internal.group;

import dev.sassafras.internal.jni.Abi;
import dev.sassafras.internal.launch.Reduction;

/** A split reduction: the devices reduce whole nodes of its tree, and the host joins those by the top of that tree. */
final class NodeTotals {
    /** The logarithms of the most nodes. Each object must be made on the host. */
    private static final int NUMBERS = 12;

    private static final int OBJECTS = 10;
    /** A GPU reduces numbers in whole warps. */
    private static final int WARP_SHIFT = Abi.WARP_SHIFT;

    final int nodeShift;
    /** The launch, with room for a result for each node. */
    final Reduction launch;

    final boolean areObjects;

    NodeTotals(Reduction.OfTerms whole) {
        int size = whole.size();
        this.areObjects = !whole.type().isNumber();
        this.nodeShift = areObjects
                ? Reduction.stretchShift(size, OBJECTS)
                : Math.max(WARP_SHIFT, Reduction.stretchShift(size, NUMBERS));
        this.launch = whole.withNodes(Reduction.stretches(size, nodeShift));
    }

    Object join() {
        Object[] totals = launch.results();
        return launch.tree(node -> totals[node], 0, totals.length);
    }
}
