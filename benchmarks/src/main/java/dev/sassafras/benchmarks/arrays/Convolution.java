package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Filters a square image with 7 by 7 weights. What lies beyond its edges counts as zero. */
final class Convolution implements Benchmark {
    private static final int RADIUS = 3;
    private static final int SIDE = 2 * RADIUS + 1;

    @Override
    public Problem create(boolean small) {
        int n = small ? 130 : 8192;
        float[] in = Noise.floats(n * n, 1);
        float[] weights = Noise.floats(SIDE * SIDE, 2);
        float[] out = new float[n * n];
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    float sum = 0;
                    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
                        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                            int column = x + dx;
                            int row = y + dy;
                            if (column >= 0 && column < n && row >= 0 && row < n) {
                                sum += in[row * n + column] * weights[(dy + RADIUS) * SIDE + dx + RADIUS];
                            }
                        }
                    }
                    out[y * n + x] = sum;
                },
                Output.of(out));
    }
}
