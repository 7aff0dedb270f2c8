package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/** Moves the elements whose flags are set together, in their order. */
public final class Compaction {
    /** So many flags make a mask. */
    public static final int SHIFT = 5;

    /** So many masks make a tile, which 32 indices share. */
    private static final int ROWS = 8;

    private Compaction() {}

    public static int masks(int count) {
        return (count - 1 >> SHIFT) + 1;
    }

    /** An index makes one mask, and counts its bits. The column of flags has room for whole masks. */
    public static final class Pack extends Fused implements IndexKernel {
        private final Column flags;
        private final int count;
        private final Column masks;
        private final Column counts;

        public Pack(Column flags, int count, Column masks, Column counts) {
            this.flags = flags;
            this.count = count;
            this.masks = masks;
            this.counts = counts;
        }

        @Override
        public void run(int index) {
            int first = index << SHIFT;
            int mask = 0;
            for (int bit = 0; bit < Integer.SIZE; bit += Byte.SIZE) {
                mask |= flags.getFlags(first + bit) << bit;
            }
            mask &= count - first < Integer.SIZE ? (1 << count - first) - 1 : -1;
            masks.setInt(index, mask);
            counts.setInt(index, Integer.bitCount(mask));
        }
    }

    /** An index takes one bit of each of a tile's masks, so that neighbours move neighbouring elements. */
    public static final class Scatter extends Fused implements IndexKernel {
        private final Column masks;
        private final Prefix prefix;
        private final Column source;
        private final int first;
        private final Column target;

        /** With null for the source, it gives the elements' places, from {@code first} on. */
        public Scatter(Column masks, Prefix prefix, Column source, int first, Column target) {
            this.masks = masks;
            this.prefix = prefix;
            this.source = source;
            this.first = first;
            this.target = target;
        }

        public int indices() {
            return (prefix.length() + ROWS - 1) / ROWS << SHIFT;
        }

        @Override
        public void run(int index) {
            int firstMask = (index >> SHIFT) * ROWS;
            int bit = index & Integer.SIZE - 1;
            int[] rows = new int[ROWS];
            int[] values = new int[ROWS];
            for (int k = 0; k < ROWS; k++) {
                rows[k] = firstMask + k < prefix.length() ? masks.getInt(firstMask + k) : 0;
            }
            for (int k = 0; k < ROWS; k++) {
                int place = firstMask + k << SHIFT | bit;
                values[k] = source == null || (rows[k] >>> bit & 1) == 0 ? first + place : source.getInt(place);
            }
            int next = prefix.before(firstMask);
            for (int k = 0; k < ROWS; k++) {
                if ((rows[k] >>> bit & 1) != 0) {
                    target.setInt(next + Integer.bitCount(rows[k] & (1 << bit) - 1), values[k]);
                }
                next += Integer.bitCount(rows[k]);
            }
        }
    }
}
