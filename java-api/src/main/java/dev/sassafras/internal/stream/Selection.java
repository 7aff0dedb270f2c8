package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Compaction;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.fused.Prefix;

/** The elements whose flags are set. */
record Selection(Launcher on, Column masks, Prefix prefix, int count) {
    /** For so many elements. */
    static Column flags(Launcher on, int length) {
        return on.column(byte.class, Math.toIntExact((long) Compaction.masks(length) << Compaction.SHIFT));
    }

    static Selection of(Launcher on, Column flags, int length) {
        if (length == 0) {
            return new Selection(on, null, null, 0);
        }
        int masks = Compaction.masks(length);
        Prefix prefix = on.prefix(masks);
        Column packed = on.ints(masks);
        on.forEach(masks, new Compaction.Pack(flags, length, packed, prefix.levels()));
        on.sum(prefix);
        return new Selection(on, packed, prefix, on.readInt(prefix.levels(), Prefix.entries(masks) - 1));
    }

    /** Counted from {@code first}. */
    Column places(int first) {
        return scatter(null, first);
    }

    /** Null stands for the places. */
    Column of(Column values) {
        return scatter(values, 0);
    }

    Batch of(Numbers numbers) {
        Column high = numbers.high() == null ? null : of(numbers.high());
        return Batch.of(count, new Numbers(of(numbers.low()), high, numbers.encoding()));
    }

    private Column scatter(Column values, int first) {
        Column target = on.ints(count);
        if (count > 0) {
            Compaction.Scatter scatter = new Compaction.Scatter(masks, prefix, values, first, target);
            on.forEach(scatter.indices(), scatter);
        }
        return target;
    }
}
