package dev.sassafras.internal.fused;

/** The stages with which a kernel begins. */
public final class Sources {
    private Sources() {}

    /** The launch's items. */
    public record Item() implements Stage.First {
        @Override
        public Object step(Object element, Cursor at) {
            return at.item;
        }
    }

    public record Range(int start) implements Stage.First {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(start + at.index);
        }
    }

    public record IntArray(int[] values) implements Stage.First {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(values[at.index]);
        }
    }

    public record LongArray(long[] values) implements Stage.First {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(values[at.index]);
        }
    }

    /** Only for sorting: it gives the raw bits as an {@code int}. */
    public record FloatArray(float[] values) implements Stage.First {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(Float.floatToRawIntBits(values[at.index]));
        }
    }

    public record DoubleArray(double[] values) implements Stage.First {
        @Override
        public Object step(Object element, Cursor at) {
            return at.give(values[at.index]);
        }
    }

    /** The numbers that earlier kernels have left. */
    public static final class Stored implements Stage.First {
        /** Set once those have run. */
        public Numbers numbers;

        public Stored() {}

        @Override
        public Object step(Object element, Cursor at) {
            return at.give(numbers.get(at.index));
        }
    }
}
