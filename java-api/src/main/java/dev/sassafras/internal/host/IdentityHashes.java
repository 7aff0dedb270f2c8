package dev.sassafras.internal.host;

/**
 * Gives a new object the identity hash that it had on the device, so that hash tables filled there work here.
 *
 * <p>HotSpot keeps the hash in an object's first word, at a place that differs between releases. The place is found by
 * watching the JVM set hashes, and trusted only if the JVM then reports one that was put there.
 */
public final class IdentityHashes {
    private static final int UNKNOWN = -1;
    private static final long HASH_MASK = Integer.MAX_VALUE;
    private static final long STATE_MASK = 0b111;
    private static final long UNLOCKED = 0b001;
    private static final int PROBES = 4;
    private static final int SHIFT = probe();

    private IdentityHashes() {}

    /** Returns whether it worked. No other thread may have seen the object. */
    public static boolean install(Object fresh, int hash) {
        return SHIFT != UNKNOWN && hash > 0 && install(fresh, hash, SHIFT);
    }

    private static boolean install(Object fresh, int hash, int shift) {
        while (true) {
            long word = Raw.getLong(fresh, 0);
            if ((word & STATE_MASK) != UNLOCKED || (word >>> shift & HASH_MASK) != 0) {
                return false;
            }
            // A collection in between changes the object's age, which is in the same word.
            if (Raw.compareAndSetLong(fresh, 0, word, word | (long) hash << shift)) {
                return System.identityHashCode(fresh) == hash;
            }
        }
    }

    private static int probe() {
        long[] words = new long[PROBES];
        int[] hashes = new int[PROBES];
        for (int i = 0; i < PROBES; i++) {
            Object sample = new Object();
            hashes[i] = System.identityHashCode(sample);
            words[i] = Raw.getLong(sample, 0);
        }
        for (int shift = 3; shift <= Integer.SIZE; shift++) {
            int agreeing = 0;
            while (agreeing < PROBES && (words[agreeing] >>> shift & HASH_MASK) == hashes[agreeing]) {
                agreeing++;
            }
            if (agreeing == PROBES) {
                return install(new Object(), Integer.MAX_VALUE, shift) ? shift : UNKNOWN;
            }
        }
        return UNKNOWN;
    }
}
