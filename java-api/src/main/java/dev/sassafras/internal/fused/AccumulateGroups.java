package dev.sassafras.internal.fused;

import dev.sassafras.Gpu;
import dev.sassafras.IndexKernel;
import dev.sassafras.ItemKernel;

/**
 * Gathers each group of a launch's items in a container. In the first round each stretch of a group's items fills one of
 * its own, and the later rounds merge those in pairs. So a group's result is that of its first stretch.
 */
public final class AccumulateGroups extends Fused implements ItemKernel<Object> {
    public static final int STRETCH_BITS = 5;

    private final Recipe recipe;
    private final Column order;
    private final Column starts;
    private final int groups;
    private final int threads;
    private final Object[] containers;

    /**
     * @param order the items' places, sorted by their groups, which count from 1
     * @param starts where each group begins in that order, and then where the last one ends
     */
    public AccumulateGroups(Recipe recipe, Column order, Column starts, int groups, int threads, Object[] containers) {
        this.recipe = recipe;
        this.order = order;
        this.starts = starts;
        this.groups = groups;
        this.threads = threads;
        this.containers = containers;
    }

    /** A kernel that only adds each item that has a group to a container of its own, and so fails for the first. */
    public static AccumulateGroups trial(Recipe recipe, Column groups) {
        return new AccumulateGroups(recipe, groups, null, 0, 0, null);
    }

    /** The place of a group's first container. There is room for all of its stretches before the next group's. */
    public static int slotOf(int group, int start) {
        return (start >> STRETCH_BITS) + group - 1;
    }

    @Override
    public void run(Object item) {
        if (starts == null) {
            if (order.getInt(Gpu.threadId()) != 0) {
                fill(Gpu.threadId(), 1);
            }
            return;
        }
        for (long slot = Gpu.threadId(); slot < containers.length; slot += threads) {
            work((int) slot);
        }
    }

    private void work(int slot) {
        int group = 1;
        for (int last = groups; group < last; ) {
            int middle = group + last + 1 >>> 1;
            if (slotOf(middle, starts.getInt(middle)) <= slot) {
                group = middle;
            } else {
                last = middle - 1;
            }
        }
        int start = starts.getInt(group);
        int length = starts.getInt(group + 1) - start;
        int stretches = (length - 1 >> STRETCH_BITS) + 1;
        int stretch = slot - slotOf(group, start);
        int span = 1 << round() >> 1;
        if (stretch < 0 || stretch + span >= stretches) {
            return;
        } else if (round() == 0) {
            int done = stretch << STRETCH_BITS;
            containers[slot] = fill(start + done, Math.min(1 << STRETCH_BITS, length - done));
        } else if ((stretch & 2 * span - 1) == 0) {
            containers[slot] = recipe.merge(containers[slot], containers[slot + span]);
            containers[slot + span] = null;
        }
    }

    private Object fill(int first, int count) {
        Object container = recipe.create();
        for (int k = 0; k < count; k++) {
            container = recipe.add(container, item(starts == null ? first : order.getInt(first + k)), null);
        }
        return container;
    }

    /** Finds where each group begins among sorted groups, of which none after 0 is empty. */
    public static final class Starts extends Fused implements IndexKernel {
        private final Column sorted;
        private final int length;
        private final Column starts;

        public Starts(Column sorted, int length, Column starts) {
            this.sorted = sorted;
            this.length = length;
            this.starts = starts;
        }

        @Override
        public void run(int index) {
            int group = sorted.getInt(index);
            if (index == 0 || sorted.getInt(index - 1) != group) {
                starts.setInt(group, index);
            }
            if (index == length - 1) {
                starts.setInt(group + 1, length);
            }
        }
    }
}
