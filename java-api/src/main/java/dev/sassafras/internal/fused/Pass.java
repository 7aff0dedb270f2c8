package dev.sassafras.internal.fused;

import dev.sassafras.Gpu;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemKernel;

/** A kernel that takes each element of a range or of a list through its stages. */
public abstract class Pass extends Fused implements IndexKernel, ItemKernel<Object> {
    Pass() {}

    /** @param item null in a range */
    abstract void take(int index, Object item);

    @Override
    public final void run(int index) {
        takeOrNote(index, null);
    }

    @Override
    public final void run(Object item) {
        takeOrNote(Gpu.threadId(), item);
    }

    private void takeOrNote(int index, Object item) {
        if (Gpu.isOnDevice()) {
            take(index, item);
            return;
        }
        try {
            take(index, item);
        } catch (Throwable thrown) {
            noteFailure(thrown, index);
            throw thrown;
        }
    }
}
