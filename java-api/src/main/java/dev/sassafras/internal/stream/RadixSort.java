package dev.sassafras.internal.stream;

import dev.sassafras.Grid;
import dev.sassafras.internal.fused.BlockRadix;
import dev.sassafras.internal.fused.Column;
import dev.sassafras.internal.fused.Digit;
import dev.sassafras.internal.fused.Prefix;
import dev.sassafras.internal.fused.Radix;
import dev.sassafras.internal.fused.Threshold;
import dev.sassafras.internal.launch.GridLaunch;
import dev.sassafras.internal.launch.ValueType;

/** Sorts a column by its unsigned values, and moves another with it. Equal keys keep their order. It spoils both. */
record RadixSort(Column keys, Column values) {
    /** Several times the blocks that a GPU holds, so that little of it idles at the end. */
    private static final int MOST_BLOCKS = 2048;

    private static final int MOST_THREADS = 128;
    private static final int LEAST_STRETCH = 1 << 13;

    /** Keys that are dealt to piles of so many give a close bound. */
    private static final int PILE = 128;

    private static final int LEAST_TO_NARROW = 1 << 13;

    /** The bits in which some keys differ. */
    static int varying(Launcher on, Column keys, int count) {
        return count < 2 ? 0 : (int) (long) on.reduce(ValueType.LONG, count, null, new Radix.Varying(keys));
    }

    /** Finds a few elements among which the wanted least are. Returns null if sorting all costs little more. */
    static Selection narrow(Launcher on, Column keys, int count, int wanted) {
        if (count < LEAST_TO_NARROW || wanted > count / 16) {
            return null;
        }
        int piles = Math.max(4 * wanted, count / PILE);
        Column minima = on.ints(piles);
        on.forEach(piles, new Threshold.Minima(keys, count, minima, piles));
        Column sorted = new RadixSort(minima, null).sort(on, piles, varying(on, minima, piles)).keys;
        Column flags = Selection.flags(on, count);
        on.forEach(count, new Threshold.Within(keys, on.readInt(sorted, Math.max(0, wanted - 1)), flags));
        return Selection.of(on, flags, count);
    }

    /** It leaves out the digits in which no bit is varying. The values may be null. */
    RadixSort sort(Launcher on, int count, int varying) {
        if (varying == 0) {
            return this;
        }
        boolean byBlocks = on.favoursBlocks();
        int unit = byBlocks ? BlockRadix.TILE : LEAST_STRETCH;
        int stretch = ((count - 1) / unit / (byBlocks ? MOST_BLOCKS : MOST_THREADS) + 1) * unit;
        int workers = (count - 1) / stretch + 1;
        Prefix counts = byBlocks && count <= BlockRadix.TILE ? null : on.prefix(Digit.VALUES * workers);
        RadixSort from = this;
        RadixSort to = new RadixSort(on.ints(count), values == null ? null : on.ints(count));
        for (int shift = 0; shift < Integer.SIZE; shift += Digit.BITS) {
            if ((varying >>> shift & Digit.VALUES - 1) != 0) {
                Digit digit =
                        new Digit(from.keys, from.values, to.keys, to.values, count, shift, stretch, workers, counts);
                pass(on, digit, byBlocks);
                RadixSort spare = from;
                from = to;
                to = spare;
            }
        }
        return from;
    }

    private static void pass(Launcher on, Digit digit, boolean byBlocks) {
        if (!byBlocks) {
            on.forEach(digit.workers(), new Radix.Count(digit));
            on.sum(digit.counts());
            on.forEach(digit.workers(), new Radix.Place(digit));
            return;
        }
        Grid grid = Grid.blocks(digit.workers()).threads(BlockRadix.THREADS);
        if (digit.counts() != null) {
            on.run(new GridLaunch(new BlockRadix.Count(digit), grid));
            on.sum(digit.counts());
        }
        on.run(new GridLaunch(new BlockRadix.Place(digit), grid));
    }
}
