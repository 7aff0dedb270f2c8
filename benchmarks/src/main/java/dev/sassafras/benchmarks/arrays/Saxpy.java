package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Adds a multiple of one vector to another. */
final class Saxpy implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 5000 : 1 << 28;
        float a = 2.5f;
        float[] x = Noise.floats(n, 1);
        float[] y = Noise.floats(n, 2);
        return Problem.line(n, i -> y[i] += a * x[i], Output.of(y));
    }
}
