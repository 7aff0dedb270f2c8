package dev.sassafras.benchmarks.rows;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Multiplies a matrix by a vector, both of bytes with a scale for each group of them. */
final class QuantisedDot implements Benchmark {
    private static final int GROUP = 32;

    @Override
    public Problem create(boolean small) {
        int rows = small ? 100 : 65536;
        int columns = small ? 96 : 4096;
        int groups = columns / GROUP;
        byte[] matrix = Noise.bytes(rows * columns, 1);
        float[] matrixScales = Noise.floats(rows * groups, 2);
        byte[] vector = Noise.bytes(columns, 3);
        float[] vectorScales = Noise.floats(groups, 4);
        float[] result = new float[rows];
        return Problem.line(
                        rows,
                        row -> {
                            float sum = 0;
                            for (int group = 0; group < groups; group++) {
                                int dot = 0;
                                for (int k = 0; k < GROUP; k++) {
                                    dot += matrix[row * columns + group * GROUP + k] * vector[group * GROUP + k];
                                }
                                sum += dot * matrixScales[row * groups + group] * vectorScales[group];
                            }
                            result[row] = sum;
                        },
                        Output.of(result))
                .sized(rows, columns);
    }
}
