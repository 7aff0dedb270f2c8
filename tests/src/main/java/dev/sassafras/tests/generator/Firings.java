package dev.sassafras.tests.generator;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** In how many kernels each transformation of the optimiser fired. */
final class Firings {
    private static final Pattern COUNT = Pattern.compile("([a-z_]+): (\\d+)[, ]");

    private final Map<String, Integer> kernels = new TreeMap<>();

    void add(String compilerOutput) {
        for (String line : compilerOutput.lines().filter(Firings::isStatistics).toList()) {
            Map<String, Integer> fired = new TreeMap<>();
            COUNT.matcher(line)
                    .results()
                    .forEach(count -> fired.merge(count.group(1), count.group(2).equals("0") ? 0 : 1, Math::max));
            fired.forEach((name, once) -> kernels.merge(name, once, Integer::sum));
        }
    }

    private static boolean isStatistics(String line) {
        return line.contains("[Statistics {");
    }

    Map<String, Integer> kernels() {
        return kernels;
    }
}
