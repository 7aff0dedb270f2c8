package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Turns the rows of a square matrix into columns. */
final class Transpose implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 132 : 16384;
        float[] in = Noise.floats(n * n, 1);
        float[] out = new float[n * n];
        return Problem.plane(n, n, (x, y) -> out[y * n + x] = in[x * n + y], Output.of(out));
    }
}
