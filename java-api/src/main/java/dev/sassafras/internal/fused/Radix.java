package dev.sassafras.internal.fused;

import dev.sassafras.Combiner;
import dev.sassafras.IndexKernel;
import dev.sassafras.IndexTerm;

/** The kernels of a {@link Digit} whose workers are single threads, as suits a processor. */
public final class Radix {
    private Radix() {}

    /** The bits in which some keys differ. */
    @Unchecked
    public static final class Varying extends Fused implements IndexTerm.OfLong, Combiner.OfLong {
        private final Column keys;

        public Varying(Column keys) {
            this.keys = keys;
        }

        @Override
        public long apply(int index) {
            return keys.getInt(index) ^ keys.getInt(0);
        }

        @Override
        public long combine(long left, long right) {
            return (int) left | (int) right;
        }
    }

    @Unchecked
    public static final class Count extends Fused implements IndexKernel {
        private final Digit digit;

        public Count(Digit digit) {
            this.digit = digit;
        }

        @Override
        public void run(int worker) {
            int[] counts = new int[Digit.VALUES];
            for (int i = worker * digit.stretch(), end = i + digit.lengthOf(worker); i < end; i++) {
                counts[digit.of(digit.keys().getInt(i))]++;
            }
            for (int value = 0; value < Digit.VALUES; value++) {
                digit.counts().levels().setInt(value * digit.workers() + worker, counts[value]);
            }
        }
    }

    @Unchecked
    public static final class Place extends Fused implements IndexKernel {
        private final Digit digit;

        public Place(Digit digit) {
            this.digit = digit;
        }

        @Override
        public void run(int worker) {
            int[] next = new int[Digit.VALUES];
            for (int value = 0; value < Digit.VALUES; value++) {
                next[value] = digit.counts().before(value * digit.workers() + worker);
            }
            for (int i = worker * digit.stretch(), end = i + digit.lengthOf(worker); i < end; i++) {
                int key = digit.keys().getInt(i);
                int place = next[digit.of(key)]++;
                digit.sortedKeys().setInt(place, key);
                if (digit.values() != null) {
                    digit.sortedValues().setInt(place, digit.values().getInt(i));
                }
            }
        }
    }
}
