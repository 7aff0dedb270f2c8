package dev.sassafras.internal.fused;

/** One element on its way through the stages. It lives in registers. */
public final class Cursor {
    /** The place in the source. */
    final int index;
    /** Null unless the source is a list. */
    final Object item;

    /** An {@code int} is widened, and a {@code double} has its raw bits here. */
    long bits;

    boolean isPresent = true;

    Cursor(int index, Object item) {
        this.index = index;
        this.item = item;
    }

    int asInt() {
        return (int) bits;
    }

    long asLong() {
        return bits;
    }

    double asDouble() {
        return Double.longBitsToDouble(bits);
    }

    /** This and the next two return what a stage of numbers does. */
    Object give(long value) {
        bits = value;
        return null;
    }

    Object give(double value) {
        return give(Double.doubleToRawLongBits(value));
    }

    Object keepIf(boolean isKept) {
        isPresent = isKept;
        return null;
    }
}
