package dev.sassafras.tests.kernels;

import static dev.sassafras.tests.Scenario.assertSameAsJava;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.GpuKernel;
import dev.sassafras.Half;
import dev.sassafras.tests.OnEveryDevice;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Every half, and the floats on each side of every tie between two. NaNs are compared by their bits. */
class HalfTest {
    private static final int HALVES = 1 << 16;
    /** For bfloat16, and for binary16 with a normal and a subnormal result. */
    private static final int[] LOW_BITS = {
        0, 1, 0xfff, 0x1000, 0x1001, 0x2000, 0x3000, 0x4000, 0x7fff, 0x8000, 0x8001, 0xefff, 0xf000
    };

    @OnEveryDevice
    void conversionsHaveTheHostsBits(Device device) {
        assertSameAsJava(device, on -> {
            int[] wide = new int[2 * HALVES];
            float[] products = new float[HALVES];
            on.forEach(HALVES, i -> {
                wide[2 * i] = Float.floatToRawIntBits(Half.float16ToFloat((short) i));
                wide[2 * i + 1] = Half.floatToFloat16(Half.float16ToFloat((short) i));
                float product = Half.float16ToFloat((short) (i * 31)) * Half.bfloat16ToFloat((short) i);
                products[i] = Float.isNaN(product) ? -1 : product;
            });
            float[] floats = new float[HALVES * LOW_BITS.length];
            for (int i = 0; i < floats.length; i++) {
                floats[i] = Float.intBitsToFloat(i / LOW_BITS.length << 16 | LOW_BITS[i % LOW_BITS.length]);
            }
            short[] halves = new short[floats.length], brains = new short[floats.length];
            on.forEach(floats.length, i -> {
                halves[i] = Half.floatToFloat16(floats[i]);
                brains[i] = Half.floatToBfloat16(floats[i]);
            });
            return new Object[] {wide, products, halves, brains};
        });
    }

    /** Small integers, whose products and sums are exact in any order. The sizes end within a tile and within a chunk. */
    @OnEveryDevice
    @GpuKernel(fastMath = true)
    void productsOnTheTensorCores(Device device) {
        int width = 130, height = 140;
        for (int depth : new int[] {192, 77, 40}) {
            assertSameAsJava(device, on -> {
                short[] a = new short[height * depth], b = new short[width * depth];
                short[] brainA = a.clone(), brainB = b.clone();
                Random random = new Random(depth);
                for (int i = 0; i < a.length; i++) {
                    a[i] = Half.floatToFloat16(random.nextInt(-9, 9));
                    b[i % b.length] = Half.floatToFloat16(random.nextInt(-9, 9));
                    brainA[i] = Half.floatToBfloat16(random.nextInt(-9, 9));
                    brainB[i % b.length] = Half.floatToBfloat16(random.nextInt(-9, 9));
                }
                float[] transposed = new float[width * height], plain = new float[width * height];
                on.forEach(width, height, (x, y) -> {
                    float sum = 0.5f;
                    for (int k = 0; k < depth; k++) {
                        sum += Half.float16ToFloat(a[y * depth + k]) * Half.float16ToFloat(b[x * depth + k]);
                    }
                    transposed[y * width + x] = sum;
                });
                on.forEach(width, height, (x, y) -> {
                    float sum = 0.5f;
                    for (int k = 0; k < depth; k++) {
                        sum += Half.bfloat16ToFloat(brainA[y * depth + k])
                                * Half.bfloat16ToFloat(brainB[k * width + x]);
                    }
                    plain[y * width + x] = sum;
                });
                return new Object[] {transposed, plain};
            });
        }
    }

    @Test
    void bfloat16RoundsToTheNearestAndTiesToEven() {
        int[][] cases = {
            {0x3f80_7fff, 0x3f80}, {0x3f80_8000, 0x3f80}, {0x3f80_8001, 0x3f81}, {0xbf81_8000, 0xbf82},
            {0x7f7f_8000, 0x7f80}, {0xff80_0000, 0xff80}, {0x7fff_ffff, 0x7fff}, {0xff80_0001, 0xffc0}
        };
        for (int[] pair : cases) {
            assertEquals((short) pair[1], Half.floatToBfloat16(Float.intBitsToFloat(pair[0])));
        }
        assertEquals(-1.5f, Half.bfloat16ToFloat((short) 0xbfc0));
    }
}
