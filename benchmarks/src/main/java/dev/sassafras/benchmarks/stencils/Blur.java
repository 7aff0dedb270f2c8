package dev.sassafras.benchmarks.stencils;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Blurs an image of packed colours, whose border pixels repeat outwards. */
final class Blur implements Benchmark {
    private static final int[] BINOMIAL = {1, 4, 6, 4, 1};

    @Override
    public Problem create(boolean small) {
        int n = small ? 70 : 8192;
        int[] in = Noise.ints(n * n, 1);
        int[] out = new int[n * n];
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    int red = 0;
                    int green = 0;
                    int blue = 0;
                    for (int dy = -2; dy <= 2; dy++) {
                        for (int dx = -2; dx <= 2; dx++) {
                            int row = Math.min(Math.max(y + dy, 0), n - 1);
                            int column = Math.min(Math.max(x + dx, 0), n - 1);
                            int pixel = in[row * n + column];
                            int weight = BINOMIAL[dy + 2] * BINOMIAL[dx + 2];
                            red += weight * (pixel >> 16 & 0xff);
                            green += weight * (pixel >> 8 & 0xff);
                            blue += weight * (pixel & 0xff);
                        }
                    }
                    out[y * n + x] = red / 256 << 16 | green / 256 << 8 | blue / 256;
                },
                Output.of(out));
    }
}
