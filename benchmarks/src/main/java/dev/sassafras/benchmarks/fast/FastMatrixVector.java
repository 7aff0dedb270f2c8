package dev.sassafras.benchmarks.fast;

import dev.sassafras.GpuKernel;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a matrix by a vector, with sums that may be regrouped. */
final class FastMatrixVector implements Benchmark {
    @Override
    @GpuKernel(fastMath = true)
    public Problem create(boolean small) {
        int n = small ? 300 : 16384;
        float[] matrix = Noise.floats(n * n, 1);
        float[] vector = Noise.floats(n, 2);
        float[] result = new float[n];
        return Problem.line(
                n,
                i -> {
                    float sum = 0;
                    for (int k = 0; k < n; k++) {
                        sum += matrix[i * n + k] * vector[k];
                    }
                    result[i] = sum;
                },
                Output.of(result).within(0.1));
    }
}
