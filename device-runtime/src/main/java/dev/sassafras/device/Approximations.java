package dev.sassafras.device;

/** What stands for the functions of {@code Math} under fast math, where their result is cast to {@code float}. */
@Unchecked
final class Approximations {
    private static final float LN_2 = 0.6931472f;
    private static final float LOG2_E = 1.442695f;

    private Approximations() {}

    @AlwaysInline
    static float sin(float x) {
        return Raw.approximateSin(x);
    }

    @AlwaysInline
    static float cos(float x) {
        return Raw.approximateCos(x);
    }

    @AlwaysInline
    static float sin(double x) {
        return sin(withinOneTurn(x));
    }

    @AlwaysInline
    static float cos(double x) {
        return cos(withinOneTurn(x));
    }

    @AlwaysInline
    static float exp(float x) {
        return Raw.approximateExp2(x * LOG2_E);
    }

    @AlwaysInline
    static float log(float x) {
        return Raw.approximateLog2(x) * LN_2;
    }

    /** The special cases are those of {@link Math#pow}. With a constant exponent, most of them fold away. */
    @AlwaysInline
    static float pow(float x, float y) {
        float magnitude = y == 2 ? x * x : Raw.approximateExp2(y * Raw.approximateLog2(Math.abs(x)));
        boolean isWhole = isWhole(y);
        boolean isNegative = Float.floatToRawIntBits(x) < 0 & isWhole & !isWhole(y / 2);
        boolean isComplex = x < 0 & x != Float.NEGATIVE_INFINITY & !isWhole;
        return y == 0 ? 1 : isComplex ? Float.NaN : isNegative ? -magnitude : magnitude;
    }

    @AlwaysInline
    private static boolean isWhole(float x) {
        return (float) Math.rint(x) == x;
    }

    @AlwaysInline
    private static float withinOneTurn(double x) {
        double turns = x * (0.5 / Math.PI);
        return (float) (turns - Math.rint(turns)) * (float) (2 * Math.PI);
    }
}
