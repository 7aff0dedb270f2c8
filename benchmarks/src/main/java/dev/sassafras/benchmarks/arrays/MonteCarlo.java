package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Estimates pi: each index throws darts at a square, and counts those within its quarter circle. */
final class MonteCarlo implements Benchmark {
    private static final int DARTS = 2048;

    @Override
    public Problem create(boolean small) {
        int n = small ? 500 : 1 << 21;
        int[] hits = new int[n];
        return Problem.line(
                n,
                i -> {
                    int state = i * 0x9e3779b9 | 1;
                    int inside = 0;
                    for (int dart = 0; dart < DARTS; dart++) {
                        state = next(state);
                        float x = (state >>> 8) * 0x1p-24f;
                        state = next(state);
                        float y = (state >>> 8) * 0x1p-24f;
                        if (x * x + y * y <= 1) {
                            inside++;
                        }
                    }
                    hits[i] = inside;
                },
                Output.of(hits));
    }

    /** Marsaglia's xorshift generator. */
    private static int next(int state) {
        state ^= state << 13;
        state ^= state >>> 17;
        return state ^ state << 5;
    }
}
