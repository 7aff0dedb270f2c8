package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/**
 * Finds candidates for the k least of some unsigned keys. The keys are dealt to many piles, and the kth least of the piles'
 * minima is a bound that at least k keys do not exceed, and seldom many more.
 */
public final class Threshold {
    private Threshold() {}

    @Unchecked
    public static final class Minima extends Fused implements IndexKernel {
        private final Column keys;
        private final int length;
        private final Column minima;
        private final int piles;

        public Minima(Column keys, int length, Column minima, int piles) {
            this.keys = keys;
            this.length = length;
            this.minima = minima;
            this.piles = piles;
        }

        @Override
        public void run(int pile) {
            int least = Integer.MAX_VALUE;
            for (int row = 0, rows = (length - 1 - pile) / piles + 1; row < rows; row++) {
                least = Math.min(least, keys.getInt(row * piles + pile) ^ Integer.MIN_VALUE);
            }
            minima.setInt(pile, least ^ Integer.MIN_VALUE);
        }
    }

    @Unchecked
    public static final class Within extends Fused implements IndexKernel {
        private final Column keys;
        private final int bound;
        private final Column flags;

        public Within(Column keys, int bound, Column flags) {
            this.keys = keys;
            this.bound = bound;
            this.flags = flags;
        }

        @Override
        public void run(int index) {
            flags.setFlag(index, (keys.getInt(index) ^ Integer.MIN_VALUE) <= (bound ^ Integer.MIN_VALUE));
        }
    }
}
