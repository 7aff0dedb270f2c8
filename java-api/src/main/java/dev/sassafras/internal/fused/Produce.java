package dev.sassafras.internal.fused;

import dev.sassafras.Gpu;
import dev.sassafras.IndexFunction;
import dev.sassafras.ItemFunction;

/** Gives the host the objects that the stages lead to, with null in the place of one that is dropped. */
public final class Produce extends Fused implements IndexFunction<Object>, ItemFunction<Object, Object> {
    private final Stage stages;
    private final int first;
    private final Column flags;

    /** As {@link Store}. */
    public Produce(Stage stages, int first, Column flags) {
        this.stages = stages;
        this.first = first;
        this.flags = flags;
    }

    @Override
    public Object apply(int index) {
        return makeOrNote(index, null);
    }

    @Override
    public Object apply(Object item) {
        return makeOrNote(Gpu.threadId(), item);
    }

    private Object makeOrNote(int index, Object item) {
        if (Gpu.isOnDevice()) {
            return make(index, item);
        }
        try {
            return make(index, item);
        } catch (Throwable thrown) {
            noteFailure(thrown, index);
            throw thrown;
        }
    }

    private Object make(int index, Object item) {
        Cursor at = new Cursor(first + index, item);
        Object element = pull(stages, at);
        if (flags != null) {
            flags.setFlag(index, at.isPresent);
        }
        return at.isPresent ? element : null;
    }
}
