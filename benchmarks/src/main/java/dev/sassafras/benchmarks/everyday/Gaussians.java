package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Random;

/** Takes a random walk of 100 steps. */
final class Gaussians implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        double[] results = new double[n];
        return Problem.line(n, i -> results[i] = walk(seeds[i]), Output.of(results));
    }

    private static double walk(int seed) {
        Random random = new Random(seed);
        double place = 0;
        for (int step = 0; step < 100; step++) {
            place += random.nextGaussian();
        }
        return place;
    }
}
