package dev.sassafras.tests.generator;

import dev.sassafras.internal.host.Mechanism;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** In how many kernels each transformation fired, and in how many programs each mechanism of the run time. */
final class Firings {
    private static final Pattern COUNT = Pattern.compile("([a-z_]+): (\\d+)[, ]");
    private static final String MECHANISMS = "[Mechanisms {";
    private static final String SPECIALISATION = "constants_written";

    private final Map<String, Integer> kernels = new ConcurrentSkipListMap<>();
    private final Map<String, Integer> programs = new ConcurrentSkipListMap<>();

    Firings(boolean specialises) {
        if (specialises) {
            kernels.put(SPECIALISATION, 0);
        }
    }

    /** A line for {@link #add}, which says what has fired in this JVM since the last. */
    static String takeMechanisms() {
        return Stream.of(Mechanism.values())
                .map(each -> " " + each.name().toLowerCase(Locale.ROOT) + ": " + (each.takeFired() ? 1 : 0) + ",")
                .collect(Collectors.joining("", MECHANISMS, " }]"));
    }

    void add(String output) {
        for (String line : output.lines().filter(Firings::isStatistics).toList()) {
            Map<String, Integer> fired = new TreeMap<>();
            COUNT.matcher(line)
                    .results()
                    .forEach(count -> fired.merge(count.group(1), count.group(2).equals("0") ? 0 : 1, Math::max));
            Map<String, Integer> counts = line.startsWith(MECHANISMS) ? programs : kernels;
            fired.forEach((name, once) -> counts.merge(name, once, Integer::sum));
        }
    }

    static String otherLines(String output) {
        return output.lines().filter(line -> !isStatistics(line)).collect(Collectors.joining("\n"));
    }

    private static boolean isStatistics(String line) {
        return line.contains("[Statistics {") || line.startsWith(MECHANISMS);
    }

    Map<String, Integer> kernels() {
        return kernels;
    }

    Map<String, Integer> programs() {
        return programs;
    }

    static List<String> neverFired(Map<String, Integer> counts) {
        return counts.keySet().stream().filter(name -> counts.get(name) == 0).toList();
    }
}
