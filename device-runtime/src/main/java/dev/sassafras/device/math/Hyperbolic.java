package dev.sassafras.device.math;

import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Replaces;

/** The hyperbolic functions, from {@link Exponential}'s. */
final class Hyperbolic {
    /** From here on, exp(-x) is lost beside exp(x). */
    private static final double ONE_SIDED = 22;
    /** Of the logarithm of the largest double. */
    private static final int HIGH_EXP_OVERFLOW = 0x40862e42;

    private Hyperbolic() {}

    @Replaces("java/lang/StrictMath.sinh(D)D")
    static double sinh(double x) {
        double magnitude = Math.abs(x);
        if (magnitude < 0x1p-28) {
            return x;
        }
        if (!(magnitude < ONE_SIDED)) {
            return Bits.timesSignOf(halfExp(magnitude), x);
        }
        double growth = Exponential.expm1(magnitude);
        double twice = magnitude < 1 ? 2 * growth - growth * growth / (growth + 1) : growth + growth / (growth + 1);
        return Bits.timesSignOf(0.5 * twice, x);
    }

    @Replaces("java/lang/StrictMath.cosh(D)D")
    static double cosh(double x) {
        double magnitude = Math.abs(x);
        if (!(magnitude < ONE_SIDED)) {
            return halfExp(magnitude);
        }
        if (Bits.high(magnitude) <= Exponential.HIGH_HALF_LN2) {
            double growth = Exponential.expm1(magnitude);
            return 1 + growth * growth / (2 * (1 + growth));
        }
        double power = Exponential.exp(magnitude);
        return 0.5 * power + 0.5 / power;
    }

    @Replaces("java/lang/StrictMath.tanh(D)D")
    static double tanh(double x) {
        double magnitude = Math.abs(x);
        if (magnitude >= ONE_SIDED) {
            return Bits.timesSignOf(1, x);
        }
        if (magnitude < 0x1p-55) {
            return x;
        }
        boolean isSmall = magnitude < 1;
        double growth = Exponential.expm1((isSmall ? -2 : 2) * magnitude);
        double ratio = (isSmall ? -growth : 2) / (growth + 2);
        return Bits.timesSignOf(isSmall ? ratio : 1 - ratio, x);
    }

    /** exp(x) / 2, which is finite a little further than exp(x) is. */
    @NeverInline
    private static double halfExp(double x) {
        if (Bits.high(x) < HIGH_EXP_OVERFLOW) {
            return 0.5 * Exponential.exp(x);
        }
        double root = Exponential.exp(0.5 * x);
        return 0.5 * root * root;
    }
}
