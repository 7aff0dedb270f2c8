package dev.sassafras.device;

import dev.sassafras.Warp;

/** The exchanges that all of {@link Warp} is made of. */
@Unchecked
final class Warps {
    /** A warp operation does not wait for lanes that are absent or have ended. */
    private static final int ALL_LANES = -1;

    private Warps() {}

    @AlwaysInline
    @Replaces("dev/sassafras/Warp.lane()I")
    static int lane() {
        return Raw.isGpu() ? Raw.lane() : Blocks.place() & Warp.SIZE - 1;
    }

    @AlwaysInline
    @Replaces("dev/sassafras/Warp.ballot(Z)I")
    static int ballot(boolean vote) {
        return Raw.ballot(vote);
    }

    @AlwaysInline
    @Replaces("dev/sassafras/Warp.shuffle(II)I")
    static int shuffle(int value, int lane) {
        return Raw.shuffle(ALL_LANES, value, runningOrOwn(lane));
    }

    @AlwaysInline
    @Replaces("dev/sassafras/Warp.shuffle(JI)J")
    static long shuffle(long value, int lane) {
        int source = runningOrOwn(lane);
        long low = Raw.shuffle(ALL_LANES, (int) value, source) & 0xffffffffL;
        long high = Raw.shuffle(ALL_LANES, (int) (value >>> Integer.SIZE), source);
        return high << Integer.SIZE | low;
    }

    @AlwaysInline
    private static int runningOrOwn(int lane) {
        int running = Raw.ballot(true);
        return (lane & -Warp.SIZE | ~running >>> lane & 1) == 0 ? lane : lane();
    }
}
