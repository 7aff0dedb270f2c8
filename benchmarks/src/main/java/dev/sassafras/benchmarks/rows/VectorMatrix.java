package dev.sassafras.benchmarks.rows;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a vector by a matrix: each index walks a column. */
final class VectorMatrix implements Benchmark {

    @Override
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
                        sum += matrix[k * n + i] * vector[k];
                    }
                    result[i] = sum;
                },
                Output.of(result));
    }
}
