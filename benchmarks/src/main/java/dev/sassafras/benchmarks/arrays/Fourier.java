package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** The discrete Fourier transform of a real signal, by its definition. */
final class Fourier implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 17;
        float[] signal = Noise.floats(n, 1);
        float[] real = new float[n];
        float[] imaginary = new float[n];
        return Problem.line(
                        n,
                        k -> {
                            double step = 2 * Math.PI * k / n;
                            double re = 0;
                            double im = 0;
                            for (int t = 0; t < n; t++) {
                                re += signal[t] * Math.cos(step * t);
                                im -= signal[t] * Math.sin(step * t);
                            }
                            real[k] = (float) re;
                            imaginary[k] = (float) im;
                        },
                        Output.of(real).within(1e-4),
                        Output.of(imaginary).within(1e-4))
                .sampledEvery(61);
    }
}
