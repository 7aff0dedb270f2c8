package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/**
 * The sums of all counts before each one. The column holds the counts, then the totals of each 32 of them, and so on up to
 * the total of all. Once each level has been {@linkplain Level summed}, an entry has what precedes it among its 32.
 */
@Unchecked
public record Prefix(Column levels, int length) {
    public static final int SHIFT = 5;

    private static final int FAN_IN = 1 << SHIFT;

    public static int above(int length) {
        return (length - 1 >> SHIFT) + 1;
    }

    /** The length of the column, whose last entry is the total. */
    public static int entries(int length) {
        return length + (above(length) == 1 ? 1 : entries(above(length)));
    }

    int before(int index) {
        int sum = 0;
        int start = 0;
        int count = length;
        do {
            sum += levels.getInt(start + index);
            start += count;
            count = above(count);
            index >>= SHIFT;
        } while (count > 1);
        return sum;
    }

    /** An index takes 32 entries of one level. */
    @Unchecked
    public static final class Level extends Fused implements IndexKernel {
        private final Column levels;
        private final int start;
        private final int count;

        public Level(Column levels, int start, int count) {
            this.levels = levels;
            this.start = start;
            this.count = count;
        }

        @Override
        public void run(int index) {
            int first = index << SHIFT;
            // All loads come first, so that they overlap.
            int[] counts = new int[FAN_IN];
            for (int k = 0; k < FAN_IN; k++) {
                counts[k] = levels.getInt(start + Math.min(first + k, count - 1));
            }
            int sum = 0;
            for (int k = 0; k < FAN_IN; k++) {
                if (first + k < count) {
                    levels.setInt(start + first + k, sum);
                    sum += counts[k];
                }
            }
            levels.setInt(start + count + index, sum);
        }
    }
}
