package dev.sassafras.benchmarks.stencils;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Gives each pixel of a grey image the brightest value around it. */
final class Dilation implements Benchmark {
    private static final int RADIUS = 3;

    @Override
    public Problem create(boolean small) {
        int n = small ? 70 : 8192;
        byte[] in = Noise.bytes(n * n, 1);
        byte[] out = new byte[n * n];
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    int brightest = 0;
                    for (int row = y - RADIUS; row <= y + RADIUS; row++) {
                        for (int column = x - RADIUS; column <= x + RADIUS; column++) {
                            if (row >= 0 && row < n && column >= 0 && column < n) {
                                brightest = Math.max(brightest, in[row * n + column] & 0xff);
                            }
                        }
                    }
                    out[y * n + x] = (byte) brightest;
                },
                Output.of(out));
    }
}
