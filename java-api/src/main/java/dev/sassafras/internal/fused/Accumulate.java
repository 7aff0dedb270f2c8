package dev.sassafras.internal.fused;

import dev.sassafras.Collect;

/** The three functions of a {@code collect} launch. */
public final class Accumulate extends Fused
        implements Collect.Factory<Accumulate.Box>,
                Collect.IndexAccumulator<Accumulate.Box>,
                Collect.ItemAccumulator<Accumulate.Box, Object>,
                Collect.Merger<Accumulate.Box> {
    private final Stage stages;
    private final Recipe recipe;

    /** A recipe may replace its container, and a launch may not. */
    public static final class Box {
        public Object container;

        private Box(Object container) {
            this.container = container;
        }
    }

    public Accumulate(Stage stages, Recipe recipe) {
        this.stages = stages;
        this.recipe = recipe;
    }

    @Override
    public Box create() {
        return new Box(recipe.create());
    }

    @Override
    public void add(Box box, int index) {
        addAt(box, new Cursor(index, null));
    }

    @Override
    public void add(Box box, Object item) {
        addAt(box, new Cursor(0, item));
    }

    @Override
    public void merge(Box left, Box right) {
        left.container = recipe.merge(left.container, right.container);
    }

    private void addAt(Box box, Cursor at) {
        Object element = pull(stages, at);
        if (at.isPresent) {
            box.container = recipe.add(box.container, element, at);
        }
    }
}
