package dev.sassafras.device.math;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** Every strict function gives the running JDK's result, bit for bit. {@code -Dmath.samples=N} makes the search longer. */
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

    @Test
    void fusedFunctionsAreNeighboursOfTheStrictOnes() {
        assertNeighbours(StrictMath::exp, Fused::exp);
        assertNeighbours(StrictMath::log, Fused::log);
        assertNeighbours(StrictMath::sin, Fused::sin);
        assertNeighbours(StrictMath::cos, Fused::cos);
    }

    /** There the most digits cancel. */
    @Test
    void fusedSinesAndCosinesNearTheirZeros() {
        for (int turns = 1; turns < 5_400_000; turns += Math.max(1, 10_000_000 / SAMPLES)) {
            double x = Math.fma(turns, Math.PI / 2, turns * 0x1.1a62633145c07p-54);
            assertNeighboursAt(StrictMath::sin, Fused::sin, x);
            assertNeighboursAt(StrictMath::cos, Fused::cos, x);
        }
    }

    @Test
    void fusedFunctionsRiseWhereTheTrueOnesDo() {
        SplittableRandom random = new SplittableRandom(2);
        for (int sample = 0; sample < SAMPLES; sample++) {
            double x = random.nextDouble(-1.5, 1.5);
            double next = Math.nextUp(x);
            assertTrue(Fused.exp(x) <= Fused.exp(next) && Fused.sin(x) <= Fused.sin(next), () -> "at " + x);
            assertTrue(x > 0 ? Fused.log(x) <= Fused.log(next) : Fused.cos(x) <= Fused.cos(next), () -> "at " + x);
        }
    }

    /** Two results that are each within an ulp of the truth are equal or adjacent. */
    private static void assertNeighbours(DoubleUnaryOperator strict, DoubleUnaryOperator fused) {
        Arrays.stream(Inputs.edges()).forEach(x -> assertNeighboursAt(strict, fused, x));
        DoubleStream.generate(new Inputs()::next).limit(SAMPLES).forEach(x -> assertNeighboursAt(strict, fused, x));
    }

    private static void assertNeighboursAt(DoubleUnaryOperator strict, DoubleUnaryOperator fused, double x) {
        double expected = strict.applyAsDouble(x);
        long apart = Double.doubleToLongBits(expected) - Double.doubleToLongBits(fused.applyAsDouble(x));
        boolean isExact = expected == 0 || x == 0 || !Double.isFinite(expected);
        assertTrue(apart == 0 || !isExact && Math.abs(apart) == 1, () -> "at " + Double.toHexString(x));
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
