package dev.sassafras.internal.commit;

import dev.sassafras.internal.host.Raw;

/**
 * A field, or some elements, of a host object, with what a launch found there and what it left. Nothing here locks or
 * allocates, so it may run while other threads are suspended.
 */
sealed interface Words {
    /** The object's entry, or for a static field the complement of its slot. */
    int entry();

    /** Whether the host still has what the launch found. */
    boolean areUnchanged();

    /** Returns false at the first word that the host has changed after all. */
    boolean store();

    /** Whether one compare-and-set stores it. */
    boolean isOneWord();

    /**
     * @param before the address of the old values' copy, which storing overwrites with the new ones
     * @param after that of the new ones'
     * @param isDependedOn whether words count that the launch has not changed
     */
    record Numbers(
            int entry, Object base, long offset, int width, long bytes, long before, long after, boolean isDependedOn)
            implements Words {
        @Override
        public boolean areUnchanged() {
            long reference = isDependedOn ? offset : after;
            for (long at = nextDifference(isDependedOn ? base : null, reference, 0); at < bytes; ) {
                if (Raw.getBits(base, offset + at, width) != Raw.getBits(null, before + at, width)) {
                    return false;
                }
                at = nextDifference(isDependedOn ? base : null, reference, at + width);
            }
            return true;
        }

        @Override
        public boolean store() {
            for (long at = nextDifference(null, after, 0); at < bytes; at = nextDifference(null, after, at + width)) {
                long bits = Raw.getBits(null, after + at, width);
                if (!Raw.compareAndSetBits(base, offset + at, width, Raw.getBits(null, before + at, width), bits)) {
                    return false;
                }
                Raw.putBits(null, before + at, width, bits);
            }
            return true;
        }

        @Override
        public boolean isOneWord() {
            return bytes == width;
        }

        boolean wereWritten() {
            return nextDifference(null, after, 0) < bytes;
        }

        /** The first place from one on at which those values differ from the old ones, or else {@link #bytes}. */
        private long nextDifference(Object otherBase, long other, long from) {
            long at = from;
            while (at + Long.BYTES <= bytes && Raw.getLong(otherBase, other + at) == Raw.getLong(null, before + at)) {
                at += Long.BYTES;
            }
            while (at < bytes && Raw.getBits(otherBase, other + at, width) == Raw.getBits(null, before + at, width)) {
                at += width;
            }
            return at;
        }
    }

    /** The addresses are as in {@link Numbers}. */
    record Reference(int entry, Object base, long offset, Object found, Object left, long before, long after)
            implements Words {
        @Override
        public boolean areUnchanged() {
            return Raw.getReference(base, offset) == found;
        }

        @Override
        public boolean store() {
            Raw.putLong(null, before, Raw.getLong(null, after));
            return left == found || Raw.compareAndSetReference(base, offset, found, left);
        }

        @Override
        public boolean isOneWord() {
            return true;
        }
    }
}
