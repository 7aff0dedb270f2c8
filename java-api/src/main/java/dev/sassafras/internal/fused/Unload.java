package dev.sassafras.internal.fused;

import dev.sassafras.IndexKernel;

/** Copies numbers into one of the host's arrays. */
public final class Unload {
    private Unload() {}

    public static final class ToInts extends Fused implements IndexKernel {
        private final Numbers numbers;
        private final int[] values;

        public ToInts(Numbers numbers, int[] values) {
            this.numbers = numbers;
            this.values = values;
        }

        @Override
        public void run(int index) {
            values[index] = (int) numbers.get(index);
        }
    }

    public static final class ToLongs extends Fused implements IndexKernel {
        private final Numbers numbers;
        private final long[] values;

        public ToLongs(Numbers numbers, long[] values) {
            this.numbers = numbers;
            this.values = values;
        }

        @Override
        public void run(int index) {
            values[index] = numbers.get(index);
        }
    }

    public static final class ToFloats extends Fused implements IndexKernel {
        private final Numbers numbers;
        private final float[] values;

        public ToFloats(Numbers numbers, float[] values) {
            this.numbers = numbers;
            this.values = values;
        }

        @Override
        public void run(int index) {
            values[index] = Float.intBitsToFloat((int) numbers.get(index));
        }
    }

    public static final class ToDoubles extends Fused implements IndexKernel {
        private final Numbers numbers;
        private final double[] values;

        public ToDoubles(Numbers numbers, double[] values) {
            this.numbers = numbers;
            this.values = values;
        }

        @Override
        public void run(int index) {
            values[index] = Double.longBitsToDouble(numbers.get(index));
        }
    }
}
