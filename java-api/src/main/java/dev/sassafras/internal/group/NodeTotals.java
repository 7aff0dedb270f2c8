package dev.sassafras.internal.group;

import dev.sassafras.internal.Launch;
import dev.sassafras.internal.Reductions;
import dev.sassafras.internal.jni.Operation;
import java.util.function.BinaryOperator;

/** A split reduction: the devices reduce whole nodes of its tree, and the host joins those by the top of that tree. */
final class NodeTotals {
    /** The logarithms of the most nodes. Each object must be made on the host. */
    private static final int NUMBERS = 12;

    private static final int OBJECTS = 10;
    /** A GPU reduces numbers in whole warps. */
    private static final int WARP_SHIFT = 5;

    final int nodeShift;
    /** The launch, with room for a result for each node. */
    final Launch launch;

    final boolean areObjects;

    NodeTotals(Launch whole) {
        int size = whole.size();
        this.areObjects = whole.operation() == Operation.REDUCE_RANGE || whole.operation() == Operation.REDUCE_ITEMS;
        this.nodeShift = areObjects
                ? Reductions.stretchShift(size, OBJECTS)
                : Math.max(WARP_SHIFT, Reductions.stretchShift(size, NUMBERS));
        this.launch = Reductions.withResults(whole, Reductions.stretches(size, nodeShift));
    }

    Object join() {
        Object[] totals = Reductions.result(launch);
        BinaryOperator<Object> combiner = Reductions.combiner(launch);
        return Reductions.tree(combiner, node -> totals[node], 0, totals.length);
    }
}
