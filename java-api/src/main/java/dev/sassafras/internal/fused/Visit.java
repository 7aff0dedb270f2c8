package dev.sassafras.internal.fused;

/** Runs the stages for what they do. */
public final class Visit extends Pass {
    private final Stage stages;

    public Visit(Stage stages) {
        this.stages = stages;
    }

    @Override
    void take(int index, Object item) {
        pull(stages, new Cursor(index, item));
    }
}
