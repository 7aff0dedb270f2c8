package dev.sassafras.tests.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.GpuKernel;
import dev.sassafras.tests.OnCompiledDevices;
import java.util.Random;

/** The single-precision functions keep to the errors that the manual gives, and to Java's special cases. */
@GpuKernel(fastMath = true)
class FastMathTest {
    private static final float[] SPECIAL = {
        0,
        -0f,
        1,
        -1,
        2,
        -2,
        3,
        -3,
        0.5f,
        -0.5f,
        1e-40f,
        1e30f,
        -1e30f,
        Float.POSITIVE_INFINITY,
        Float.NEGATIVE_INFINITY,
        Float.NaN
    };

    private static float[] between(float low, float high) {
        Random random = new Random(1);
        float[] values = new float[20_000];
        for (int k = 0; k < values.length; k++) {
            values[k] = low + (high - low) * random.nextFloat();
        }
        System.arraycopy(SPECIAL, 0, values, 0, SPECIAL.length);
        return values;
    }

    private static void assertNear(double exact, float actual, double error, String call) {
        float expected = (float) exact;
        assertEquals(expected, actual, Float.isFinite(expected) ? (float) error + Float.MIN_VALUE : 0, call);
    }

    @OnCompiledDevices
    void sineAndCosine(Device device) {
        float[] x = between(-100, 100);
        float[][] y = new float[3][x.length];
        device.forEach(x.length, i -> {
            y[0][i] = (float) Math.sin(x[i]);
            y[1][i] = (float) Math.cos(x[i]);
            y[2][i] = (float) Math.sin(i * 1234.5678);
        });
        for (int i = 0; i < x.length; i++) {
            double error = 1e-6 + 2e-7 * Math.abs(x[i]);
            assertNear(Math.sin(x[i]), y[0][i], error, "sin " + x[i]);
            assertNear(Math.cos(x[i]), y[1][i], error, "cos " + x[i]);
            assertNear(Math.sin(i * 1234.5678), y[2][i], 2e-6, "sin of a double, " + i);
        }
    }

    @OnCompiledDevices
    void exponentialAndLogarithm(Device device) {
        float[] x = between(-110, 110);
        float[] exp = new float[x.length];
        float[] log = new float[x.length];
        device.forEach(x.length, i -> {
            exp[i] = (float) Math.exp(x[i]);
            log[i] = (float) Math.log(x[i]);
        });
        for (int i = 0; i < x.length; i++) {
            assertNear(
                    Math.exp(x[i]),
                    exp[i],
                    Math.exp(x[i]) * (5e-7 + 2e-7 * Math.min(110, Math.abs(x[i]))),
                    "exp " + x[i]);
            assertNear(Math.log(x[i]), log[i], 5e-7 * Math.max(1, Math.abs(Math.log(x[i]))), "log " + x[i]);
        }
    }

    @OnCompiledDevices
    void powers(Device device) {
        float[] x = between(-9, 9);
        float[] exponents = SPECIAL.clone();
        float[] y = new float[x.length * exponents.length];
        device.forEach(
                exponents.length,
                x.length,
                (e, i) -> y[i * exponents.length + e] = (float) Math.pow(x[i], exponents[e]));
        for (int k = 0; k < y.length; k++) {
            float base = x[k / exponents.length];
            float exponent = exponents[k % exponents.length];
            double exact = Math.pow(base, exponent);
            double error = Math.abs(exact)
                    * 1e-6
                    * (1 + Math.min(100, Math.abs(exponent) + Math.abs(Math.log(Math.abs(exact)))));
            assertNear(exact, y[k], error, base + " to the " + exponent);
        }
    }

    @OnCompiledDevices
    void whatAFloatCannotHoldStaysInDoubles(Device device) {
        double[] x = {1e-300, 1 + 1e-12, 400};
        float[] y = new float[3];
        device.forEach(1, i -> {
            y[0] = (float) Math.log(x[0]);
            y[1] = (float) Math.pow(x[1], 1e12);
            y[2] = (float) (Math.exp(x[2]) / Math.exp(x[2] - 1));
        });
        assertNear(Math.log(x[0]), y[0], 1e-4, "log");
        assertNear(Math.pow(x[1], 1e12), y[1], 1e-6, "pow");
        assertNear(Math.E, y[2], 1e-6, "exp");
    }
}
