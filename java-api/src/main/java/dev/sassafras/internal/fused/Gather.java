package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/** {@code target[to + i] = source[order[from + i]]}, where a column that is null stands for 0, 1, 2 and so on. */
@Unchecked
public final class Gather extends Fused implements IndexKernel {
    private final Column source;
    private final Column order;
    private final int from;
    private final Column target;
    private final int to;

    public Gather(Column source, Column order, int from, Column target, int to) {
        this.source = source;
        this.order = order;
        this.from = from;
        this.target = target;
        this.to = to;
    }

    @Override
    public void run(int index) {
        int place = order == null ? from + index : order.getInt(from + index);
        target.setInt(to + index, source == null ? place : source.getInt(place));
    }
}
