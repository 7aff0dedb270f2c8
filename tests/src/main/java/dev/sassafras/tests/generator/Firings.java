package dev.sassafras.tests.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** In how many kernels each transformation fired, from what the compiler and a GPU's run time print. */
public final class Firings {
    private static final Pattern COUNT = Pattern.compile("([a-z_]+): (\\d+)[, ]");
    private static final String SPECIALISATION = "constants_written";

    private final Map<String, Integer> kernels = new TreeMap<>();

    Firings(String device) {
        if (specialises(device)) {
            kernels.put(SPECIALISATION, 0);
        }
    }

    /** Adds up the logs that follow a device's name, and fails if a transformation never fired. */
    public static void main(String[] args) throws IOException {
        Firings firings = new Firings(args[0]);
        for (String log : List.of(args).subList(1, args.length)) {
            firings.add(Files.readString(Path.of(log)));
        }
        System.out.println(firings.kernels);
        if (!firings.neverFired().isEmpty()) {
            System.out.println("Never fired: " + firings.neverFired());
            System.exit(1);
        }
    }

    static boolean specialises(String device) {
        return device.startsWith("gpu");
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
