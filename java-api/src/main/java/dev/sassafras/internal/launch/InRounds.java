package dev.sassafras.internal.launch;

import dev.sassafras.IndexKernel;
import dev.sassafras.ItemKernel;
import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.jni.Operation;

/**
 * Runs a kernel several times in one launch, so that its objects go to the device once. A round begins when the one before
 * has ended.
 *
 * @param kernel an {@code ItemKernel} or, with null for the items, an {@code IndexKernel}
 */
public record InRounds(Fused kernel, int rounds, int size, Items items) implements Launch {
    @Override
    public Operation operation() {
        return items == null ? Operation.FOR_EACH_INDEX : Operation.FOR_EACH_ITEM;
    }

    /** One round, in plain Java. */
    public Loop round(int number) {
        kernel.beginRound(number, items == null ? null : items.array());
        return items == null
                ? new Loop.EachIndex((IndexKernel) kernel, size)
                : new Loop.EachItem((ItemKernel<?>) kernel, items);
    }
}
