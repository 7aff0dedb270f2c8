package dev.sassafras.benchmarks.stencils;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** A layer of a neural network: 3 by 3 filters over all channels of a padded image, then a rectifier. */
final class ConvolutionLayer implements Benchmark {

    @Override
    public Problem create(boolean small) {
        int channels = small ? 5 : 64;
        int n = small ? 20 : 256;
        float[] in = Noise.floats(channels * n * n, 1);
        float[] weights = Noise.floats(channels * channels * 9, 2);
        float[] biases = Noise.floats(channels, 3);
        float[] out = new float[channels * n * n];
        return Problem.line(
                        out.length,
                        i -> {
                            int x = i % n;
                            int y = i / n % n;
                            int filter = i / (n * n);
                            float sum = biases[filter];
                            for (int channel = 0; channel < channels; channel++) {
                                for (int dy = -1; dy <= 1; dy++) {
                                    for (int dx = -1; dx <= 1; dx++) {
                                        if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n) {
                                            sum += in[(channel * n + y + dy) * n + x + dx]
                                                    * weights[
                                                            ((filter * channels + channel) * 3 + dy + 1) * 3 + dx + 1];
                                        }
                                    }
                                }
                            }
                            out[i] = Math.max(sum, 0f);
                        },
                        Output.of(out))
                .sized(channels, n);
    }
}
