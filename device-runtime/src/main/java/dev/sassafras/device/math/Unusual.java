package dev.sassafras.device.math;

import dev.sassafras.device.NeverInline;

/** The strict functions, for what {@link Fused} leaves. The compiler takes a call of this class to be cold. */
final class Unusual {
    private Unusual() {}

    @NeverInline
    static double exp(double x) {
        return Exponential.exp(x);
    }

    @NeverInline
    static double log(double x) {
        return Logarithm.log(x);
    }

    @NeverInline
    static double sin(double x) {
        return Trigonometric.sin(x);
    }

    @NeverInline
    static double cos(double x) {
        return Trigonometric.cos(x);
    }
}
