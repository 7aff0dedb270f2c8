package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** The costly step of k-means: finds the centre that is nearest to each point. */
final class KMeans implements Benchmark {
    private static final int DIMENSIONS = 8;

    @Override
    public Problem create(boolean small) {
        int n = small ? 2000 : 1 << 22;
        int clusters = small ? 10 : 256;
        float[] points = Noise.floats(n * DIMENSIONS, 1);
        float[] centres = Noise.floats(clusters * DIMENSIONS, 2);
        int[] nearest = new int[n];
        return Problem.line(
                n,
                i -> {
                    int best = 0;
                    float least = Float.MAX_VALUE;
                    for (int c = 0; c < clusters; c++) {
                        float distance = 0;
                        for (int d = 0; d < DIMENSIONS; d++) {
                            float gap = points[i * DIMENSIONS + d] - centres[c * DIMENSIONS + d];
                            distance += gap * gap;
                        }
                        if (distance < least) {
                            least = distance;
                            best = c;
                        }
                    }
                    nearest[i] = best;
                },
                Output.of(nearest));
    }
}
