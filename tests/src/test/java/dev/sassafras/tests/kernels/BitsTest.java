package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.trifort.rootbeer.runtime.RootbeerGpu.*;

import dev.sassafras.Device;
import dev.sassafras.Grid;
import dev.sassafras.tests.OnEveryDevice;
import java.math.BigInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pieces of numbers: the low bits of a computed float, and indices that wrap. The sweep has many more. */
class BitsTest {
    private static final class Pieces {
        byte low;
        short half;
        char other;
        int word;

        void set(float single, double wide) {
            low = (byte) Float.floatToRawIntBits(single * 3);
            half = (short) Float.floatToRawIntBits(single + 1);
            other = (char) Double.doubleToRawLongBits(wide * 3);
            word = (int) Double.doubleToRawLongBits(wide + 1);
        }
    }

    @OnEveryDevice
    void theBitsOfComputedNumbersGoIntoNarrowerArrays(Device device) {
        assertSameAsJava(device, on -> {
            double[] doubles = {0, 2, 100.5, 0.1};
            float[] floats = {0, 2, 100.5f, 0.1f};
            byte[] bytes = new byte[8 * doubles.length];
            short[] shorts = new short[2 * floats.length];
            on.forEach(doubles.length, i -> {
                long bits = Double.doubleToRawLongBits(doubles[i] + 1);
                for (int k = 0; k < 8; k++) {
                    bytes[8 * i + k] = (byte) (bits >>> 8 * k);
                }
            });
            on.forEach(floats.length, i -> {
                int bits = Float.floatToRawIntBits(floats[i] + 1);
                shorts[2 * i] = (short) bits;
                shorts[2 * i + 1] = (short) (bits >>> 16);
            });
            return new Object[] {bytes, shorts};
        });
    }

    /** The library's code makes it one that the driver compiles function by function. */
    @OnEveryDevice
    void theyGoIntoTheFieldsOfALargeKernel(Device device) {
        assertSameAsJava(device, on -> {
            Pieces[] all = Stream.generate(Pieces::new).limit(40).toArray(Pieces[]::new);
            on.forEach(all.length, i -> {
                int digits = BigInteger.valueOf(i).pow(20).toString().length();
                all[i].set(digits * 0.1f, digits * 0.1);
            });
            return all;
        });
    }

    @OnEveryDevice
    void theyGoIntoRootbeersSharedMemory(Device device) {
        assertSameAsJava(device, on -> {
            double[] doubles = IntStream.range(0, 32).mapToDouble(i -> i * 0.1).toArray();
            float[] floats = new float[32];
            on.launch(
                    Grid.blocks(1).threads(32),
                    () -> {
                        int own = getThreadIdxx();
                        setSharedDouble(12 * own, doubles[own] + 1);
                        setSharedFloat(384 + 5 * own, own * 0.3f);
                        syncthreads();
                        doubles[own ^ 1] = getSharedDouble(12 * (own ^ 1));
                        floats[own ^ 1] = getSharedFloat(384 + 5 * (own ^ 1));
                    },
                    () -> IntStream.range(0, 32).forEach(i -> {
                        doubles[i] += 1;
                        floats[i] = i * 0.3f;
                    }));
            return new Object[] {doubles, floats};
        });
    }

    @OnEveryDevice
    void aFloatWithTheBitsOfATruthValueIsNone(Device device) {
        assertSameAsJava(device, on -> {
            long[] keys = {-3, 0, 5, 9};
            double[][] results = new double[keys.length][5];
            on.forEach(keys.length, i -> {
                double[] own = results[i];
                own[0] = 1f / keys[i];
                own[1] = Float.intBitsToFloat(Long.compare(keys[i], 0));
                own[2] = Math.floor(Double.longBitsToDouble(keys[i] > 0 ? 1 : 0));
                own[3] = (int) Float.intBitsToFloat(keys[i] > 5 ? 1 : 0);
                own[4] = Math.rint(keys[i] < 0 ? Double.MIN_VALUE : 0);
            });
            return results;
        });
    }

    @OnEveryDevice
    void anIndexThatWrapsInACountedLoopKeepsWrapping(Device device) {
        assertSameAsJava(device, on -> {
            int[] table = IntStream.range(0, 1000).toArray();
            int[] masked = new int[600];
            int[] remainders = new int[600];
            int[] narrowed = new int[600];
            int[] ofKnownLength = new int[200];
            int base = table[129];
            int count = masked.length;
            on.forEach(1, i -> {
                for (int k = 0; k < count; k++) {
                    masked[k] = table[base + (k & 3)];
                }
                for (int k = 0; k < count; k++) {
                    remainders[k] = table[base + k % 16];
                }
                for (int k = 0; k < count; k++) {
                    narrowed[k] = table[base + (byte) k];
                }
                for (int k = 0; k < 200; k++) {
                    ofKnownLength[k] = table[base + (k & 3)];
                }
            });
            return new Object[] {masked, remainders, narrowed, ofKnownLength};
        });
    }
}
