package dev.sassafras.benchmarks.arrays;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Counts the steps that each point of a square takes to escape. */
final class Mandelbrot implements Benchmark {
    private static final int LIMIT = 256;

    @Override
    public Problem create(boolean small) {
        int n = small ? 192 : 8192;
        float step = 3f / n;
        int[] counts = new int[n * n];
        return Problem.plane(
                n,
                n,
                (x, y) -> {
                    float startRe = x * step - 2;
                    float startIm = y * step - 1.5f;
                    float re = 0;
                    float im = 0;
                    int count = 0;
                    while (count < LIMIT && re * re + im * im <= 4) {
                        float nextRe = re * re - im * im + startRe;
                        im = 2 * re * im + startIm;
                        re = nextRe;
                        count++;
                    }
                    counts[y * n + x] = count;
                },
                Output.of(counts));
    }
}
