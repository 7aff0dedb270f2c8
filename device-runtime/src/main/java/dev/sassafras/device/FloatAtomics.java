package dev.sassafras.device;

/** Adds to a {@code float} element as Java does, though a GPU's instruction for that flushes denormals to zero. */
final class FloatAtomics {
    /** Adding a denormal to this much changes nothing, and no sum with it is denormal. */
    private static final float UNAFFECTED = 0x1p-100f;

    private FloatAtomics() {}

    @AlwaysInline
    @Replaces("dev/sassafras/Atomics.add([FIF)F")
    static float add(float[] array, int index, float value) {
        if (Math.abs(value) >= UNAFFECTED) {
            return addFlushing(array, index, value);
        }
        float expected = 0;
        while (true) {
            float old = compareAndExchange(array, index, expected, expected + value);
            int bits = Float.floatToRawIntBits(old);
            // An addition that changes nothing, as of zero, need not win a race.
            if (bits == Float.floatToRawIntBits(expected) || bits == Float.floatToRawIntBits(old + value)) {
                return old;
            }
            expected = old;
        }
    }

    private static native float addFlushing(float[] array, int index, float value);

    /** Compares bits. */
    private static native float compareAndExchange(float[] array, int index, float expected, float value);
}
