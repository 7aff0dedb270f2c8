package dev.sassafras;

import dev.sassafras.internal.context.GridPlace;

/**
 * Exchanges within a warp, which is 32 consecutive threads of a block, under {@link Device#launch}.
 *
 * <p>Every lane that is still running must make the same call. In a shuffle each lane offers a value, and gets that of
 * the lane that it names. One that is absent, has returned, or is outside 0 to 31 gives the caller's own value.
 */
public final class Warp {
    /** The number of lanes in a full warp. */
    public static final int SIZE = 32;

    private Warp() {}

    /**
     * Returns this thread's place in its warp.
     *
     * @return from 0 to 31
     */
    public static int lane() {
        return GridPlace.current("Warp.lane").lane();
    }

    /**
     * Collects a vote from each lane. One that is absent or has returned votes false.
     *
     * @return a bit for each lane, lane 0 in the lowest
     */
    public static int ballot(boolean vote) {
        return GridPlace.current("Warp.ballot").ballot(vote);
    }

    /** Takes the value of a given lane. */
    public static int shuffle(int value, int lane) {
        return (int) GridPlace.current("Warp.shuffle").shuffle("int", value, lane);
    }

    /** Takes the value of a given lane. */
    public static long shuffle(long value, int lane) {
        return GridPlace.current("Warp.shuffle").shuffle("long", value, lane);
    }

    /** Takes the value of a given lane. */
    public static float shuffle(float value, int lane) {
        return Float.intBitsToFloat(shuffle(Float.floatToRawIntBits(value), lane));
    }

    /** Takes the value of a given lane. */
    public static double shuffle(double value, int lane) {
        return Double.longBitsToDouble(shuffle(Double.doubleToRawLongBits(value), lane));
    }

    /** Takes the value of a higher lane. */
    public static int shuffleDown(int value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Takes the value of a higher lane. */
    public static long shuffleDown(long value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Takes the value of a higher lane. */
    public static float shuffleDown(float value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Takes the value of a higher lane. */
    public static double shuffleDown(double value, int delta) {
        return shuffle(value, lane() + delta);
    }

    /** Takes the value of a lower lane. */
    public static int shuffleUp(int value, int delta) {
        return shuffle(value, lane() - delta);
    }

    /** Takes the value of a lower lane. */
    public static long shuffleUp(long value, int delta) {
        return shuffle(value, lane() - delta);
    }

    /** Takes the value of a lower lane. */
    public static float shuffleUp(float value, int delta) {
        return shuffle(value, lane() - delta);
    }

    /** Takes the value of a lower lane. */
    public static double shuffleUp(double value, int delta) {
        return shuffle(value, lane() - delta);
    }

    /** Takes the value of the lane whose number differs in some bits. */
    public static int shuffleXor(int value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    /** Takes the value of the lane whose number differs in some bits. */
    public static long shuffleXor(long value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    /** Takes the value of the lane whose number differs in some bits. */
    public static float shuffleXor(float value, int mask) {
        return shuffle(value, lane() ^ mask);
    }

    /** Takes the value of the lane whose number differs in some bits. */
    public static double shuffleXor(double value, int mask) {
        return shuffle(value, lane() ^ mask);
    }
}
