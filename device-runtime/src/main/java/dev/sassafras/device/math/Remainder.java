package dev.sassafras.device.math;

import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Replaces;

/**
 * Exact remainders of floating-point division.
 *
 * <p>While a quotient is small enough for every integer near it to be representable, its floor is the true one or one
 * more, and a fused multiply-add gives what is left with no rounding.
 */
public final class Remainder {
    private static final float FLOAT_QUOTIENT_LIMIT = 0x1p22f;
    private static final double QUOTIENT_LIMIT = 0x1p50;
    /** The limit to this power exceeds the ratio of any two doubles. */
    private static final int MOST_STEPS = 42;

    private Remainder() {}

    /** Java's {@code x % y}. */
    public static float remainder(float x, float y) {
        float dividend = Math.abs(x);
        float divisor = Math.abs(y);
        if (dividend < divisor) {
            return x;
        }
        if (!(dividend < divisor * FLOAT_QUOTIENT_LIMIT)) {
            return (float) ofAnyQuotient(x, y);
        }
        float quotient = dividend / divisor;
        float rest = Math.fma(-(float) (int) quotient, divisor, dividend);
        rest = rest < 0 ? rest + divisor : rest;
        return x < 0 ? -rest : rest;
    }

    /** Java's {@code x % y}. */
    public static double remainder(double x, double y) {
        double dividend = Math.abs(x);
        double divisor = Math.abs(y);
        if (dividend < divisor) {
            return x;
        }
        if (!(dividend < divisor * QUOTIENT_LIMIT)) {
            return ofAnyQuotient(x, y);
        }
        return Bits.timesSignOf(ofSmallQuotient(dividend, divisor), x);
    }

    /** What is left after the nearest multiple of {@code y}; of two equally near, the even one. */
    @Replaces("java/lang/StrictMath.IEEEremainder(DD)D")
    static double toNearest(double x, double y) {
        double divisor = Math.abs(y);
        // Taking out even multiples leaves a choice between 0, 1 and 2 more.
        double rest = remainder(Math.abs(x), divisor + divisor);
        if (rest + rest > divisor) {
            rest -= divisor;
            if (rest + rest >= divisor) {
                rest -= divisor;
            }
        }
        return Bits.timesSignOf(rest, x);
    }

    /** Long division, with digits as large as the quotient limit. */
    @NeverInline
    private static double ofAnyQuotient(double x, double y) {
        double rest = Math.abs(x);
        double divisor = Math.abs(y);
        if (!(rest <= Double.MAX_VALUE && divisor > 0)) {
            return Double.NaN;
        }
        int steps = 0;
        while (steps < MOST_STEPS && divisor * QUOTIENT_LIMIT < rest) {
            divisor *= QUOTIENT_LIMIT;
            steps++;
        }
        for (int step = 0; step <= steps; step++) {
            rest = ofSmallQuotient(rest, divisor);
            divisor *= 1 / QUOTIENT_LIMIT;
        }
        return Bits.timesSignOf(rest, x);
    }

    private static double ofSmallQuotient(double dividend, double divisor) {
        double rest = Math.fma(-Math.floor(dividend / divisor), divisor, dividend);
        return rest < 0 ? rest + divisor : rest;
    }
}
