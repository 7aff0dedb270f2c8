package dev.sassafras.benchmarks.fast;

import dev.sassafras.GpuKernel;
import dev.sassafras.Half;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a matrix of halves by the transpose of another, as a network's layer does. */
final class HalfProduct implements Benchmark {

    @Override
    @GpuKernel(fastMath = true)
    public Problem create(boolean small) {
        int n = small ? 75 : 4096;
        short[] a = halves(Noise.floats(n * n, 1));
        short[] b = halves(Noise.floats(n * n, 2));
        float[] c = new float[n * n];
        return Problem.plane(
                        n,
                        n,
                        (x, y) -> {
                            float sum = 0;
                            for (int k = 0; k < n; k++) {
                                sum += Half.float16ToFloat(a[y * n + k]) * Half.float16ToFloat(b[x * n + k]);
                            }
                            c[y * n + x] = sum;
                        },
                        Output.of(c).within(0.1))
                .sampledEvery(43);
    }

    private static short[] halves(float[] values) {
        short[] halves = new short[values.length];
        for (int i = 0; i < halves.length; i++) {
            halves[i] = Half.floatToFloat16(values[i]);
        }
        return halves;
    }
}
