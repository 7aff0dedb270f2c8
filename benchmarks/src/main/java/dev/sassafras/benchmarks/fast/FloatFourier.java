package dev.sassafras.benchmarks.fast;

import dev.sassafras.GpuKernel;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** The discrete Fourier transform in single precision. The length is a power of two. */
final class FloatFourier implements Benchmark {

    @Override
    @GpuKernel(fastMath = true)
    public Problem create(boolean small) {
        int n = small ? 256 : 1 << 17;
        float step = (float) (2 * Math.PI / n);
        float[] signal = Noise.floats(n, 1);
        float[] real = new float[n];
        float[] imaginary = new float[n];
        return Problem.line(
                        n,
                        k -> {
                            float re = 0;
                            float im = 0;
                            for (int t = 0; t < n; t++) {
                                float angle = step * (k * t & n - 1);
                                float sample = signal[t] - 0.5f;
                                re += sample * (float) Math.cos(angle);
                                im -= sample * (float) Math.sin(angle);
                            }
                            real[k] = re;
                            imaginary[k] = im;
                        },
                        Output.of(real).within(0.02),
                        Output.of(imaginary).within(0.02))
                .sampledEvery(61);
    }
}
