package dev.sassafras;

/** The functions of {@link Device#collect(int, Factory, IndexAccumulator, Merger)}, which fills mutable containers. */
public final class Collect {
    private Collect() {}

    /** Makes containers. */
    @FunctionalInterface
    public interface Factory<A> {
        /**
         * Makes a container.
         *
         * @return a new, empty one
         */
        A create();
    }

    /** Fills containers from a range. */
    @FunctionalInterface
    public interface IndexAccumulator<A> {
        /**
         * Adds what one index contributes.
         *
         * @param container one that no other thread is using
         * @param index from 0, and less than the range's size
         */
        void add(A container, int index);
    }

    /** As {@link IndexAccumulator}, for a range with a {@code long} count. */
    @FunctionalInterface
    public interface LongIndexAccumulator<A> {
        /**
         * Adds what one index contributes.
         *
         * @param container one that no other thread is using
         * @param index from 0, and less than the range's size
         */
        void add(A container, long index);
    }

    /** Fills containers from a list. */
    @FunctionalInterface
    public interface ItemAccumulator<A, T> {
        /**
         * Adds what one item contributes.
         *
         * @param container one that no other thread is using
         */
        void add(A container, T item);
    }

    /** Joins containers. */
    @FunctionalInterface
    public interface Merger<A> {
        /**
         * Adds the contents of one container to another.
         *
         * @param left holds the lower indices, and takes the others
         * @param right holds the indices that follow, and is not used again
         */
        void merge(A left, A right);
    }
}
