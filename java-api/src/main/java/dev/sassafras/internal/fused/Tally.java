package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/** Sums whole numbers by group. A group has several sums, so that few threads update the same one. */
public final class Tally {
    private Tally() {}

    @Unchecked
    public static final class Add extends Fused implements IndexKernel {
        private final Column groups;
        private final Column terms;
        private final Column stripes;
        private final int stripeBits;

        /** With null for the terms, it counts. */
        public Add(Column groups, Column terms, Column stripes, int stripeBits) {
            this.groups = groups;
            this.terms = terms;
            this.stripes = stripes;
            this.stripeBits = stripeBits;
        }

        @Override
        public void run(int index) {
            int group = groups.getInt(index);
            if (group != 0) {
                int stripe = group << stripeBits | index & (1 << stripeBits) - 1;
                stripes.getAndAdd(stripe, terms == null ? 1 : terms.getLong(index));
            }
        }
    }

    @Unchecked
    public static final class Sum extends Fused implements IndexKernel {
        private final Column stripes;
        private final int stripeBits;
        private final Column sums;

        public Sum(Column stripes, int stripeBits, Column sums) {
            this.stripes = stripes;
            this.stripeBits = stripeBits;
            this.sums = sums;
        }

        @Override
        public void run(int group) {
            long sum = 0;
            for (int stripe = 0; stripe < 1 << stripeBits; stripe++) {
                sum += stripes.getLong((group << stripeBits) + stripe);
            }
            sums.setLong(group, sum);
        }
    }
}
