package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** Exchanges between the 32 lanes of a warp that works as one. GPU only. */
@Unchecked
final class WholeWarp {
    static final int SIZE = Abi.WARP_SIZE;

    private static final int ALL_LANES = -1;

    private WholeWarp() {}

    /**
     * Ends the thread if another lane has ended, since a shuffle may then have given garbage. That lane has failed or
     * was stopped, so the launch has no result anyway; the callers have run all indices below that lane's.
     */
    @AlwaysInline
    static void require() {
        if (Raw.ballot(true) != ALL_LANES) {
            Raw.exit();
        }
    }

    /** The bits of another lane's number. */
    @AlwaysInline
    static long shuffle(int kind, long bits, int lane) {
        long other = shuffleUnchecked(kind, bits, lane);
        require();
        return other;
    }

    /** The result may be used only after {@link #require}. */
    @AlwaysInline
    static long shuffleUnchecked(int kind, long bits, int lane) {
        int low = Raw.shuffle(ALL_LANES, (int) bits, lane);
        if ((kind & Functions.TYPE_MASK) < Functions.LONG) {
            return low;
        }
        long high = Raw.shuffle(ALL_LANES, (int) (bits >>> Integer.SIZE), lane);
        return high << Integer.SIZE | low & 0xffffffffL;
    }
}
