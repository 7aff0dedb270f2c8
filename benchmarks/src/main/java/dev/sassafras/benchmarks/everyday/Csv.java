package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** Splits a line of comma-separated values, and parses its numbers. */
final class Csv implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        String[] lines = Arrays.stream(Noise.ints(n, 1))
                .mapToObj(
                        seed -> seed + ", item " + seed % 977 + " ," + seed % 40 + "," + seed % 10_000 / 100.0 + ",EUR")
                .toArray(String[]::new);
        double[] results = new double[n];
        return Problem.line(n, i -> results[i] = total(lines[i]), Output.of(results));
    }

    private static double total(String line) {
        String[] cells = line.split(",");
        double price = Integer.parseInt(cells[2]) * Double.parseDouble(cells[3]);
        return Long.parseLong(cells[0]) + cells[1].trim().length() + (cells[4].equals("EUR") ? price : 0);
    }
}
