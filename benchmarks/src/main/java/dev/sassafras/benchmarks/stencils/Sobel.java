package dev.sassafras.benchmarks.stencils;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Finds the edges in a grey image. */
final class Sobel implements Benchmark {
    private static final int[][] MASK = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

    @Override
    public Problem create(boolean small) {
        int n = small ? 70 : 8192;
        byte[] in = Noise.bytes(n * n, 1);
        byte[] out = new byte[n * n];
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) {
                        return;
                    }
                    int across = 0;
                    int down = 0;
                    for (int row = 0; row < 3; row++) {
                        for (int column = 0; column < 3; column++) {
                            int grey = in[(y + row - 1) * n + x + column - 1] & 0xff;
                            across += MASK[row][column] * grey;
                            down += MASK[column][row] * grey;
                        }
                    }
                    out[y * n + x] = (byte) Math.min(255, Math.abs(across) + Math.abs(down));
                },
                Output.of(out));
    }
}
