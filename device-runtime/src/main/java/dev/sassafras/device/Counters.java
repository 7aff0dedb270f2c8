package dev.sassafras.device;

import dev.sassafras.internal.jni.Abi;

/** The lanes of a warp that add to one integer make one atomic addition. Each gets what it would have, had they taken turns. */
@Unchecked
final class Counters {
    private Counters() {}

    /** The lanes that are here, if they are several and all have this address; else 0. */
    @AlwaysInline
    static int lanesAt(long address) {
        if (!Raw.isGpu()) {
            return 0;
        }
        int lanes = Raw.activeLanes();
        // Matching takes a step for each distinct value.
        boolean differs = shuffle(lanes, address, Integer.numberOfTrailingZeros(lanes), true) != address;
        return Raw.matchLanes(lanes, differs ? 1 : 0) == lanes && (lanes & lanes - 1) != 0 ? lanes : 0;
    }

    /** Returns the lane's old value. The flags are constants. */
    @AlwaysInline
    static long add(
            int lanes, long address, long value, boolean isLong, boolean isUniform, boolean isOrdered, boolean isUsed) {
        int lower = lanes & (1 << Raw.lane()) - 1;
        long upToOwn = isUniform ? value * (Integer.bitCount(lower) + 1) : sumUpToOwn(lanes, lower, value, isLong);
        int last = highest(lanes);
        long old = 0;
        if (isOrdered) {
            Raw.meetLanes(lanes);
        }
        if (Raw.lane() == last && isOrdered) {
            old = isLong
                    ? Raw.getAndAddVolatile(address, 0, upToOwn)
                    : Raw.getAndAddIntVolatile(address, 0, (int) upToOwn);
        } else if (Raw.lane() == last) {
            old = isLong ? Raw.getAndAdd(address, 0, upToOwn) : Raw.getAndAddInt(address, 0, (int) upToOwn);
        }
        if (isOrdered) {
            Raw.meetLanes(lanes);
        }
        return isUsed ? shuffle(lanes, old, last, isLong) + upToOwn - value : 0;
    }

    /** Each step doubles the number of lanes that a lane has summed, and finds the one before them. */
    @AlwaysInline
    private static long sumUpToOwn(int lanes, int lower, long value, boolean isLong) {
        long sum = value;
        int before = highest(lower);
        for (int step = 0; step < Abi.WARP_SHIFT; step++) {
            int source = before < 0 ? Raw.lane() : before;
            long part = shuffle(lanes, sum, source, isLong);
            sum += before < 0 ? 0 : part;
            before = Raw.shuffle(lanes, before, source);
        }
        return sum;
    }

    @AlwaysInline
    private static int highest(int lanes) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(lanes);
    }

    @AlwaysInline
    private static long shuffle(int lanes, long value, int source, boolean isLong) {
        long low = Raw.shuffle(lanes, (int) value, source) & 0xffffffffL;
        return isLong ? (long) Raw.shuffle(lanes, (int) (value >>> Integer.SIZE), source) << Integer.SIZE | low : low;
    }
}
