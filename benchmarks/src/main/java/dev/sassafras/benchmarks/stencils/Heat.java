package dev.sassafras.benchmarks.stencils;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** One step of heat flow in a cube, by a 7-point stencil. */
final class Heat implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int n = small ? 20 : 512;
        float[] in = Noise.floats(n * n * n, 1);
        float[] out = new float[n * n * n];
        return Problem.line(
                        out.length,
                        i -> {
                            int x = i % n;
                            int y = i / n % n;
                            int z = i / (n * n);
                            if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
                                return;
                            }
                            float around =
                                    in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
                            out[i] = in[i] + 0.1f * (around - 6 * in[i]);
                        },
                        Output.of(out))
                .sized(n);
    }
}
