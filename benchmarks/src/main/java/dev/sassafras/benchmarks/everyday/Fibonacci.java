package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.math.BigInteger;

/** Adds big integers, 200 times. */
final class Fibonacci implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        int[] seeds = Noise.ints(n, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = add(seeds[i]), Output.of(results));
    }

    private static int add(int seed) {
        BigInteger earlier = BigInteger.valueOf(seed);
        BigInteger later = BigInteger.ONE;
        for (int step = 0; step < 200; step++) {
            BigInteger sum = earlier.add(later);
            earlier = later;
            later = sum;
        }
        return later.hashCode();
    }
}
