package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds an address in a line of a log. */
final class Regex implements Benchmark {
    private static final Pattern ADDRESS = Pattern.compile("([a-z]+)\\d*@([a-z]+)\\.(com|org)");

    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        String[] lines = Arrays.stream(Noise.ints(n, 1))
                .mapToObj(seed -> "order " + seed + " placed by "
                        + (seed % 5 == 0 ? "a guest" : "user" + seed % 1000 + "@example.org"))
                .toArray(String[]::new);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = find(lines[i]), Output.of(results));
    }

    private static int find(String line) {
        Matcher matcher = ADDRESS.matcher(line);
        return matcher.find() ? matcher.start() + matcher.group(2).length() : -1;
    }
}
