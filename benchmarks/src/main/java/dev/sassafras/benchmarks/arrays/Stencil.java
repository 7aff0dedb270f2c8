package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Averages each inner cell of a square grid with its four neighbours. */
final class Stencil implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 130 : 16384;
        float[] in = Noise.floats(n * n, 1);
        float[] out = new float[n * n];
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
                        int i = y * n + x;
                        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
                    }
                },
                Output.of(out));
    }
}
