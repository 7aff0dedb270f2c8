package dev.sassafras.internal.stream;

import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Compaction;
import dev.sassafras.internal.fused.Numbers;
import dev.sassafras.internal.fused.Prefix;

/** The elements whose flags are set. */
record Selection(Launcher on, Column masks, Prefix prefix, int length, int count) {
    /** For so many elements. */
    static Column flags(Launcher on, int length) {
        if (length > Integer.MAX_VALUE - Compaction.TILE) {
            throw new OutOfMemoryError("A pipeline cannot select among " + length + " elements at once");
        }
        return on.column(byte.class, tiles(length) * Compaction.TILE);
    }

    static Selection of(Launcher on, Column flags, int length) {
        if (length == 0) {
            return new Selection(on, null, null, 0, 0);
        }
        int tiles = tiles(length);
        Prefix prefix = on.prefix(tiles);
        Column masks = on.ints(tiles * Compaction.MASKS_A_TILE);
        on.forEach(tiles * Compaction.MASKS_A_TILE, new Compaction.Pack(flags, length, masks));
        on.forEach(tiles, new Compaction.Count(masks, prefix.levels()));
        on.sum(prefix);
        return new Selection(on, masks, prefix, length, on.readInt(prefix.levels(), Prefix.entries(tiles) - 1));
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

    private static int tiles(int length) {
        return (length + Compaction.TILE - 1) / Compaction.TILE;
    }

    private Column scatter(Column values, int first) {
        Column target = on.ints(count);
        if (count > 0) {
            Compaction.Scatter scatter = new Compaction.Scatter(masks, prefix, values, length, first, target);
            on.forEach(scatter.indices(), scatter);
        }
        return target;
    }
}
