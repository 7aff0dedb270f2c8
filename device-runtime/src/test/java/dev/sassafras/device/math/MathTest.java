package dev.sassafras.device.math;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** Every function gives the running JDK's result, bit for bit. {@code -Dmath.samples=N} makes the search longer. */
class MathTest {
    private static final int SAMPLES = Integer.getInteger("math.samples", 100_000);

    @Test
    void sin() {
        assertSameForOne(StrictMath::sin, Trigonometric::sin);
    }

    @Test
    void cos() {
        assertSameForOne(StrictMath::cos, Trigonometric::cos);
    }

    @Test
    void tan() {
        assertSameForOne(StrictMath::tan, Trigonometric::tan);
    }

    @Test
    void asin() {
        assertSameForOne(StrictMath::asin, InverseTrigonometric::asin);
    }

    @Test
    void acos() {
        assertSameForOne(StrictMath::acos, InverseTrigonometric::acos);
    }

    @Test
    void atan() {
        assertSameForOne(StrictMath::atan, InverseTrigonometric::atan);
    }

    @Test
    void exp() {
        assertSameForOne(StrictMath::exp, Exponential::exp);
    }

    @Test
    void expm1() {
        assertSameForOne(StrictMath::expm1, Exponential::expm1);
    }

    @Test
    void sinh() {
        assertSameForOne(StrictMath::sinh, Hyperbolic::sinh);
    }

    @Test
    void cosh() {
        assertSameForOne(StrictMath::cosh, Hyperbolic::cosh);
    }

    @Test
    void tanh() {
        assertSameForOne(StrictMath::tanh, Hyperbolic::tanh);
    }

    @Test
    void log() {
        assertSameForOne(StrictMath::log, Logarithm::log);
    }

    @Test
    void log10() {
        assertSameForOne(StrictMath::log10, Logarithm::log10);
    }

    @Test
    void log1p() {
        assertSameForOne(StrictMath::log1p, Logarithm::log1p);
    }

    @Test
    void cbrt() {
        assertSameForOne(StrictMath::cbrt, Roots::cbrt);
    }

    @Test
    void atan2() {
        assertSameForTwo(StrictMath::atan2, InverseTrigonometric::atan2);
    }

    @Test
    void pow() {
        assertSameForTwo(StrictMath::pow, Power::pow);
    }

    @Test
    void hypot() {
        assertSameForTwo(StrictMath::hypot, Roots::hypot);
    }

    @Test
    void ieeeRemainder() {
        assertSameForTwo(StrictMath::IEEEremainder, Remainder::toNearest);
    }

    @Test
    void remainderOfDoubles() {
        assertSameForTwo((x, y) -> x % y, Remainder::remainder);
    }

    @Test
    void remainderOfFloats() {
        assertSameForTwo((x, y) -> (float) x % (float) y, (x, y) -> Remainder.remainder((float) x, (float) y));
    }

    private static void assertSameForOne(DoubleUnaryOperator expected, DoubleUnaryOperator actual) {
        assertSameForTwo((x, y) -> expected.applyAsDouble(x), (x, y) -> actual.applyAsDouble(x));
    }

    private static void assertSameForTwo(DoubleBinaryOperator expected, DoubleBinaryOperator actual) {
        double[] edges = Inputs.edges();
        for (double x : edges) {
            for (double y : edges) {
                assertSameAt(expected, actual, x, y);
            }
        }
        Inputs inputs = new Inputs();
        for (int sample = 0; sample < SAMPLES; sample++) {
            double x = inputs.next();
            assertSameAt(expected, actual, x, inputs.partnerOf(x));
        }
    }

    private static void assertSameAt(DoubleBinaryOperator expected, DoubleBinaryOperator actual, double x, double y) {
        assertEquals(
                expected.applyAsDouble(x, y),
                actual.applyAsDouble(x, y),
                () -> "at " + Double.toHexString(x) + ", " + Double.toHexString(y));
    }
}
