package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/**
 * Moves the elements whose flags are set together, in their order. The flags are packed into masks of 32, and the masks are
 * counted by tiles. The columns of flags and of masks have room for whole tiles.
 */
public final class Compaction {
    private static final int MASK_SHIFT = 5;

    public static final int MASKS_A_TILE = 16;
    public static final int TILE = MASKS_A_TILE << MASK_SHIFT;

    private Compaction() {}

    /** An index makes one mask. */
    @Unchecked
    public static final class Pack extends Fused implements IndexKernel {
        private final Column flags;
        private final int length;
        private final Column masks;

        public Pack(Column flags, int length, Column masks) {
            this.flags = flags;
            this.length = length;
            this.masks = masks;
        }

        @Override
        public void run(int index) {
            int first = index << MASK_SHIFT;
            int mask = 0;
            for (int bit = 0; bit < Integer.SIZE; bit += Byte.SIZE) {
                mask |= flags.getFlags(first + bit) << bit;
            }
            int used = Math.max(0, length - first);
            masks.setInt(index, used < Integer.SIZE ? mask & (1 << used) - 1 : mask);
        }
    }

    /** An index counts one tile. */
    @Unchecked
    public static final class Count extends Fused implements IndexKernel {
        private final Column masks;
        private final Column counts;

        public Count(Column masks, Column counts) {
            this.masks = masks;
            this.counts = counts;
        }

        @Override
        public void run(int tile) {
            int count = 0;
            for (int k = 0; k < MASKS_A_TILE; k++) {
                count += Integer.bitCount(masks.getInt(tile * MASKS_A_TILE + k));
            }
            counts.setInt(tile, count);
        }
    }

    /** An index takes one bit of each of a tile's masks, so that neighbours move neighbouring elements. */
    @Unchecked
    public static final class Scatter extends Fused implements IndexKernel {
        private final Column masks;
        private final Prefix prefix;
        private final Column source;
        private final int length;
        private final int first;
        private final Column target;

        /** With null for the source, it gives the elements' places, from {@code first} on. */
        public Scatter(Column masks, Prefix prefix, Column source, int length, int first, Column target) {
            this.masks = masks;
            this.prefix = prefix;
            this.source = source;
            this.length = length;
            this.first = first;
            this.target = target;
        }

        public int indices() {
            return prefix.length() << MASK_SHIFT;
        }

        @Override
        public void run(int index) {
            int tile = index >> MASK_SHIFT;
            int bit = index & Integer.SIZE - 1;
            int own = tile * TILE + bit;
            // No load waits for another, nor for a branch.
            int[] values = new int[MASKS_A_TILE];
            int[] rows = new int[MASKS_A_TILE];
            if (source == null) {
                for (int k = 0; k < MASKS_A_TILE; k++) {
                    values[k] = first + own + k * Integer.SIZE;
                }
            } else {
                for (int k = 0; k < MASKS_A_TILE; k++) {
                    values[k] = source.getInt(Math.min(own + k * Integer.SIZE, length - 1));
                }
            }
            for (int k = 0; k < MASKS_A_TILE; k++) {
                rows[k] = masks.getInt(tile * MASKS_A_TILE + k);
            }
            int next = prefix.before(tile);
            for (int k = 0; k < MASKS_A_TILE; k++) {
                if ((rows[k] & 1 << bit) != 0) {
                    target.setInt(next + Integer.bitCount(rows[k] & (1 << bit) - 1), values[k]);
                }
                next += Integer.bitCount(rows[k]);
            }
        }
    }
}
