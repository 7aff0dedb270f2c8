package dev.sassafras.tests.generator;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** In how many kernels each transformation fired, from what the compiler and a GPU's run time print. */
final class Firings {
    private static final Pattern COUNT = Pattern.compile("([a-z_]+): (\\d+)[, ]");
    private static final String SPECIALISATION = "constants_written";

    private final Map<String, Integer> kernels = new ConcurrentSkipListMap<>();

    Firings(boolean specialises) {
        if (specialises) {
            kernels.put(SPECIALISATION, 0);
        }
    }

    void add(String output) {
        for (String line : output.lines().filter(Firings::isStatistics).toList()) {
            Map<String, Integer> fired = new TreeMap<>();
            COUNT.matcher(line)
                    .results()
                    .forEach(count -> fired.merge(count.group(1), count.group(2).equals("0") ? 0 : 1, Math::max));
            fired.forEach((name, once) -> kernels.merge(name, once, Integer::sum));
        }
    }

    static String otherLines(String output) {
        return output.lines().filter(line -> !isStatistics(line)).collect(Collectors.joining("\n"));
    }

    private static boolean isStatistics(String line) {
        return line.contains("[Statistics {");
    }

    Map<String, Integer> kernels() {
        return kernels;
    }

    List<String> neverFired() {
        return kernels.keySet().stream().filter(name -> kernels.get(name) == 0).toList();
    }
}
