package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.Device;
import dev.sassafras.tests.OnEveryDevice;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Every method of Java 17's {@code Math} but {@code random}, and the bit methods of the box classes. */
class MathTest {
    private static final long[] INTEGERS = LongStream.concat(
                    LongStream.of(
                            0,
                            1,
                            -1,
                            2,
                            -3,
                            7,
                            31,
                            32,
                            33,
                            64,
                            -200,
                            1100,
                            46341,
                            Integer.MAX_VALUE,
                            Integer.MIN_VALUE,
                            1L << 31,
                            1L << 32,
                            3037000500L,
                            Long.MAX_VALUE,
                            Long.MIN_VALUE),
                    new Random(1).longs(12))
            .toArray();

    private static final double[] REALS = DoubleStream.concat(
                    DoubleStream.of(
                            0,
                            -0.0,
                            1,
                            -1,
                            0.5,
                            -0.5,
                            2,
                            -2,
                            2.5,
                            -3,
                            3.5,
                            10,
                            1000,
                            0.49999999999999994,
                            0.4999999701976776,
                            1e-9,
                            709.7,
                            -745,
                            Math.PI,
                            Math.PI / 2,
                            1e22,
                            0x1p52 + 1,
                            0x1p23 + 1,
                            1e300,
                            Float.MIN_VALUE,
                            Float.MAX_VALUE,
                            Double.MIN_VALUE,
                            Double.MIN_NORMAL,
                            Double.MAX_VALUE,
                            Double.POSITIVE_INFINITY,
                            Double.NEGATIVE_INFINITY,
                            Double.NaN),
                    new Random(2).doubles(32, -3, 3).map(x -> x * x * x))
            .toArray();

    private static final List<String> INEXACT = List.of(
            "sin", "cos", "tan", "asin", "acos", "atan", "exp", "expm1", "log", "log10", "log1p", "cbrt", "pow",
            "hypot", "atan2", "sinh", "cosh", "tanh");

    @OnEveryDevice
    void integerMethods(Device device) {
        int n = INTEGERS.length;
        assertSameAsJava(
                device,
                on -> on.map(n * n, i -> {
                    long p = INTEGERS[i / n];
                    long q = INTEGERS[i % n] == 0 ? 5 : INTEGERS[i % n];
                    int a = (int) p;
                    int b = (int) q == 0 ? -5 : (int) q;
                    return new long[] {
                        Math.abs(a),
                        Math.abs(p),
                        Math.min(a, b),
                        Math.min(p, q),
                        Math.max(a, b),
                        Math.max(p, q),
                        Math.floorDiv(a, b),
                        Math.floorDiv(p, b),
                        Math.floorDiv(p, q),
                        Math.floorMod(a, b),
                        Math.floorMod(p, b),
                        Math.floorMod(p, q),
                        Math.multiplyFull(a, b),
                        Math.multiplyHigh(p, q)
                    };
                }));
    }

    private static long exactly(int method, long p, long q) {
        return switch (method) {
            case 0 -> Math.addExact((int) p, (int) q);
            case 1 -> Math.addExact(p, q);
            case 2 -> Math.subtractExact((int) p, (int) q);
            case 3 -> Math.subtractExact(p, q);
            case 4 -> Math.multiplyExact((int) p, (int) q);
            case 5 -> Math.multiplyExact(p, (int) q);
            case 6 -> Math.multiplyExact(p, q);
            case 7 -> Math.incrementExact((int) p);
            case 8 -> Math.incrementExact(p);
            case 9 -> Math.decrementExact((int) p);
            case 10 -> Math.decrementExact(p);
            case 11 -> Math.negateExact((int) p);
            case 12 -> Math.negateExact(p);
            case 13 -> Math.absExact((int) p);
            case 14 -> Math.absExact(p);
            default -> Math.toIntExact(p);
        };
    }

    @OnEveryDevice
    void exactMethodsGiveTheValueOrTheJdksException(Device device) {
        int n = INTEGERS.length;
        assertSameAsJava(
                device,
                on -> on.map(16 * n * n, i -> {
                    try {
                        return new long[] {exactly(i / n / n, INTEGERS[i / n % n], INTEGERS[i % n])};
                    } catch (ArithmeticException e) {
                        return e;
                    }
                }));
    }

    @OnEveryDevice
    void exactDoubleMethods(Device device) {
        int n = REALS.length;
        assertSameAsJava(
                device,
                on -> on.map(n * n, i -> {
                    double x = REALS[i / n];
                    double y = REALS[i % n];
                    long rounded = Math.round(x);
                    return new double[] {
                        Math.abs(x),
                        Math.min(x, y),
                        Math.max(x, y),
                        Math.ceil(x),
                        Math.floor(x),
                        Math.rint(x),
                        (double) (rounded >> 32),
                        (int) rounded,
                        Math.sqrt(x),
                        Math.signum(x),
                        Math.copySign(x, y),
                        Math.fma(x, y, -x * y),
                        Math.IEEEremainder(x, y),
                        x % y,
                        Math.getExponent(x),
                        Math.ulp(x),
                        Math.nextUp(x),
                        Math.nextDown(x),
                        Math.nextAfter(x, y),
                        Math.scalb(x, (int) y),
                        Math.toDegrees(x),
                        Math.toRadians(x)
                    };
                }));
    }

    @OnEveryDevice
    void exactFloatMethods(Device device) {
        int n = REALS.length;
        assertSameAsJava(
                device,
                on -> on.map(n * n, i -> {
                    float x = (float) REALS[i / n];
                    float y = (float) REALS[i % n];
                    // The sign of a NaN that a conversion makes is not specified, so copySign is not shown one.
                    return new double[] {
                        Math.abs(x),
                        Math.min(x, y),
                        Math.max(x, y),
                        Math.round(x),
                        (float) Math.sqrt(x),
                        Math.signum(x),
                        Math.copySign(x, Float.isNaN(y) ? 1 : y),
                        Math.fma(x, y, -x * y),
                        x % y,
                        Math.getExponent(x),
                        Math.ulp(x),
                        Math.nextUp(x),
                        Math.nextDown(x),
                        Math.nextAfter(x, REALS[i % n]),
                        Math.scalb(x, (int) y)
                    };
                }));
    }

    /** Each index takes many floats, so that its roots are in a loop, where a GPU takes them in groups. */
    @OnEveryDevice
    void floatRootsAndTheirReciprocalsRoundCorrectly(Device device) {
        int step = Integer.getInteger("sassafras.test.floatStep", 509);
        assertSameAsJava(device, on -> {
            long[] hashes = new long[1 << 13];
            on.forEach(hashes.length, i -> {
                long hash = 0;
                for (int low = 0; low < 1 << 19; low += step) {
                    float root = (float) Math.sqrt(Float.intBitsToFloat(i << 19 | low));
                    float reciprocal = 1 / root;
                    hash = 31 * (31 * hash + Float.floatToIntBits(root)) + Float.floatToIntBits(reciprocal);
                }
                hashes[i] = hash;
            });
            return hashes;
        });
    }

    /** Neighbouring divisions share a short way on a GPU. This meets every pair of exponents, at and between their ends. */
    @OnEveryDevice
    void neighbouringFloatQuotientsRoundCorrectly(Device device) {
        assertSameAsJava(device, on -> {
            long[] hashes = new long[1 << 16];
            on.forEach(hashes.length, i -> {
                long hash = 0;
                long noise = i;
                for (int round = 0; round < 256; round++) {
                    noise = noise * 6364136223846793005L + 1442695040888963407L;
                    float x = withExponent(i >> 8, round & 3, (int) (noise >>> 40));
                    float y = withExponent(i & 255, round >> 2 & 3, (int) (noise >>> 16));
                    float z = round < 128 ? -x : y * 3;
                    float first = x / y;
                    float second = z / y;
                    hash = 31 * (31 * hash + Float.floatToIntBits(first)) + Float.floatToIntBits(second);
                }
                hashes[i] = hash;
            });
            return hashes;
        });
    }

    /** Kinds 0 and 1 are just above and just below a power of two. */
    private static float withExponent(int exponent, int kind, int noise) {
        int fraction = kind == 0 ? noise & 3 : kind == 1 ? ~(noise & 3) : noise;
        return Float.intBitsToFloat(noise >> 23 << 31 | exponent << 23 | fraction & 0x7fffff);
    }

    /** Both {@code Math} and {@code StrictMath} lie within the Javadoc's bound of the true value. */
    @OnEveryDevice
    void inexactMethodsStayWithinTheirJavadocsError(Device device) {
        int n = REALS.length;
        List<double[]> results = device.map(n * n, i -> {
            double x = REALS[i / n];
            double y = REALS[i % n];
            return new double[] {
                Math.sin(x),
                Math.cos(x),
                Math.tan(x),
                Math.asin(x),
                Math.acos(x),
                Math.atan(x),
                Math.exp(x),
                Math.expm1(x),
                Math.log(x),
                Math.log10(x),
                Math.log1p(x),
                Math.cbrt(x),
                Math.pow(x, y),
                Math.hypot(x, y),
                Math.atan2(x, y),
                Math.sinh(x),
                Math.cosh(x),
                Math.tanh(x)
            };
        });
        for (int i = 0; i < n * n; i++) {
            double x = REALS[i / n];
            double y = REALS[i % n];
            double[] strict = {
                StrictMath.sin(x),
                StrictMath.cos(x),
                StrictMath.tan(x),
                StrictMath.asin(x),
                StrictMath.acos(x),
                StrictMath.atan(x),
                StrictMath.exp(x),
                StrictMath.expm1(x),
                StrictMath.log(x),
                StrictMath.log10(x),
                StrictMath.log1p(x),
                StrictMath.cbrt(x),
                StrictMath.pow(x, y),
                StrictMath.hypot(x, y),
                StrictMath.atan2(x, y),
                StrictMath.sinh(x),
                StrictMath.cosh(x),
                StrictMath.tanh(x)
            };
            for (int k = 0; k < strict.length; k++) {
                assertClose(INEXACT.get(k), x, y, strict[k], results.get(i)[k]);
            }
        }
    }

    private static void assertClose(String method, double x, double y, double strict, double actual) {
        String call = method + " of " + x + " (and " + y + ") is " + actual + ", and strictly " + strict;
        double ulps = method.endsWith("h") ? 2.5 : method.equals("atan2") ? 2 : 1;
        if (!Double.isFinite(strict) || strict == 0 && actual == 0) {
            assertEquals(strict, actual, call);
        } else {
            assertTrue(Math.abs(actual - strict) <= 2 * ulps * Math.ulp(strict), call);
        }
    }

    @OnEveryDevice
    void integerBitMethods(Device device) {
        int n = INTEGERS.length;
        assertSameAsJava(
                device,
                on -> on.map(n * n, i -> {
                    long p = INTEGERS[i / n];
                    long q = INTEGERS[i % n];
                    int a = (int) p;
                    int b = (int) q;
                    return new long[] {
                        Integer.bitCount(a),
                        Integer.numberOfLeadingZeros(a),
                        Integer.numberOfTrailingZeros(a),
                        Integer.highestOneBit(a),
                        Integer.lowestOneBit(a),
                        Integer.reverse(a),
                        Integer.reverseBytes(a),
                        Integer.rotateLeft(a, b),
                        Integer.rotateRight(a, b),
                        Integer.signum(a),
                        Integer.compare(a, b),
                        Integer.compareUnsigned(a, b),
                        Integer.divideUnsigned(a, b | 1),
                        Integer.remainderUnsigned(a, b | 1),
                        Integer.toUnsignedLong(a),
                        Long.bitCount(p),
                        Long.numberOfLeadingZeros(p),
                        Long.numberOfTrailingZeros(p),
                        Long.highestOneBit(p),
                        Long.lowestOneBit(p),
                        Long.reverse(p),
                        Long.reverseBytes(p),
                        Long.rotateLeft(p, b),
                        Long.rotateRight(p, b),
                        Long.signum(p),
                        Long.compare(p, q),
                        Long.compareUnsigned(p, q),
                        Long.divideUnsigned(p, q | 1),
                        Long.remainderUnsigned(p, q | 1),
                        Long.hashCode(p),
                        Short.reverseBytes((short) a),
                        Short.toUnsignedInt((short) a),
                        Character.reverseBytes((char) a),
                        Byte.toUnsignedInt((byte) a),
                        Byte.toUnsignedLong((byte) a),
                        Boolean.hashCode(a < b)
                    };
                }));
    }

    @OnEveryDevice
    void floatingBitMethods(Device device) {
        int n = REALS.length;
        assertSameAsJava(
                device,
                on -> on.map(n * n, i -> {
                    double x = REALS[i / n];
                    double y = REALS[i % n];
                    float f = (float) x;
                    long bits = INTEGERS[i % INTEGERS.length];
                    return new long[] {
                        Double.doubleToLongBits(x / y),
                        Double.doubleToRawLongBits(x),
                        Double.doubleToLongBits(Double.longBitsToDouble(bits)),
                        Double.compare(x, y),
                        Double.hashCode(x),
                        Double.isNaN(x) ? 1 : Double.isInfinite(x) ? 2 : Double.isFinite(x) ? 3 : 4,
                        Float.floatToIntBits(f / (float) y),
                        Float.isNaN(f) ? 0 : Float.floatToRawIntBits(f),
                        Float.floatToIntBits(Float.intBitsToFloat((int) bits)),
                        Float.compare(f, (float) y),
                        Float.hashCode(f),
                        Float.isInfinite(f) ? 2 : Float.isFinite(f) ? 3 : 4
                    };
                }));
    }
}
