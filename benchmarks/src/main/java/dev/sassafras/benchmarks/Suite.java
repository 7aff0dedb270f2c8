package dev.sassafras.benchmarks;

import dev.sassafras.Device;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Runs the benchmarks, one after another, on the default device, and prints their table. */
public final class Suite {
    private static final String RATES = "rates";
    private static final String EVERYDAY = "everyday";
    private static final String ROW = "%-17s %s%n";

    /** A benchmark or a rate: its package below this one, and its class. */
    private record Entry(String group, String name) {}

    private final List<String> arguments;
    private final Options options;
    private final String device;
    private final PrintStream out;

    Suite(List<String> arguments, String device, PrintStream out) {
        this.arguments = arguments;
        this.options = Options.parse(arguments);
        this.device = device;
        this.out = out;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        String device;
        try (Device opened = Device.open()) {
            device = opened.name();
        }
        try {
            System.exit(new Suite(List.of(args), device, System.out).run() ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /** Returns whether every measurement was taken and every output was right. */
    boolean run() throws IOException, InterruptedException {
        List<Entry> entries = selectEntries();
        Map<Entry, Path> twins = options.twins() && device.startsWith("gpu") ? buildTwins(entries) : Map.of();
        String hardware = Device.list().stream()
                .filter(info -> info.name().startsWith(device))
                .findFirst()
                .orElseThrow()
                .description();
        out.printf(
                "%s: %s; Java %s on %d cores%n",
                device, hardware, Runtime.version(), Runtime.getRuntime().availableProcessors());
        out.printf(ROW, "", options.race() ? Race.HEADING : Comparison.HEADING);

        Map<String, List<Result>> groups = new LinkedHashMap<>();
        for (Entry entry : entries) {
            Optional<Result> result = measure(entry, twins.get(entry));
            out.printf(ROW, entry.name(), result.map(Result::text).orElse("FAILED"));
            result.ifPresent(groups.computeIfAbsent(entry.group(), group -> new ArrayList<>())::add);
        }
        groups.forEach((group, results) -> printMean(group, results, Result::ratio));
        List<Result> all = groups.values().stream().flatMap(List::stream).toList();
        printMean("the suite", all, Result::ratio);
        printMean("over expert code", all, Result::overExpert);
        printMean("the stream's time over ours, everyday", groups.getOrDefault(EVERYDAY, List.of()), Result::speedUp);
        return all.size() == entries.size();
    }

    private List<Entry> selectEntries() throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (Stream<Path> files = Files.walk(options.twinSources())) {
            files.filter(file -> file.toString().endsWith(".cu"))
                    .sorted()
                    .forEach(file -> entries.add(new Entry(
                            file.getParent().getFileName().toString(),
                            file.getFileName().toString().replace(".cu", ""))));
        }
        Stream.of(
                        "Regex",
                        "Grouping",
                        "Events",
                        "Ranking",
                        "Csv",
                        "Loan",
                        "Counting",
                        "Fibonacci",
                        "Formatting",
                        "Gaussians",
                        "Calendar",
                        "Digest",
                        "Json",
                        "Distances")
                .forEach(name -> entries.add(new Entry(EVERYDAY, name)));
        Stream.of("OneMonitor", "OneLock", "GridMonitor", "SwapLoop", "SharedCounts", "Counters", "Tickets")
                .forEach(name -> entries.add(new Entry("locks", name)));
        Stream.of("Allocation", "SmallObjects", "ObjectCalls", "ResidentCosts", "Together", "RootbeerProduct")
                .forEach(name -> entries.add(new Entry(RATES, name)));
        Stream.of("ModPow", "StringMatching", "HugeProduct").forEach(name -> entries.add(new Entry(RATES, name)));
        Stream.of("BufferLoops", "Garbage", "Scripts", "Endurance", "RareWarning")
                .forEach(name -> entries.add(new Entry(RATES, name)));
        List<String> known = entries.stream().map(Entry::name).toList();
        if (!known.containsAll(options.names())) {
            throw new IllegalArgumentException(Options.USAGE + "\nThe names are " + known);
        }
        entries.removeIf(entry -> !options.names().isEmpty() && !options.names().contains(entry.name()));
        entries.removeIf(entry -> options.race() && entry.group().equals(RATES));
        return entries;
    }

    /** Builds them all at once, before anything is timed. A twin that nvcc rejects fails its own benchmark. */
    private Map<Entry, Path> buildTwins(List<Entry> entries) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("twins");
        folder.toFile().deleteOnExit();
        Map<Entry, Path> executables = new LinkedHashMap<>();
        List<Process> builds = new ArrayList<>();
        for (Entry entry : entries) {
            Path source = options.twinSources().resolve(entry.group()).resolve(entry.name() + ".cu");
            if (!entry.group().equals(RATES) && Files.exists(source)) {
                Path executable = folder.resolve(entry.name());
                executable.toFile().deleteOnExit();
                executables.put(entry, executable);
                builds.add(Twin.startBuilding(source, executable));
            }
        }
        for (Process build : builds) {
            build.waitFor();
        }
        return executables;
    }

    private Optional<Result> measure(Entry entry, Path twin) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:MaxRAMPercentage=60",
                "--enable-native-access=ALL-UNNAMED",
                "-Dsassafras.device=" + device,
                "-Dsassafras.strict=true",
                "-D" + Rate.TWINS_PROPERTY + "=" + options.twinSources(),
                "-cp",
                System.getProperty("java.class.path"),
                Measure.class.getName(),
                String.join(".", Suite.class.getPackageName(), entry.group(), entry.name()),
                twin == null ? "" : twin.toString()));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String line = new String(process.getInputStream().readAllBytes(), Charset.defaultCharset());
        if (process.waitFor() != 0) {
            System.err.print(line);
            return Optional.empty();
        }
        return Optional.of(Result.decode(line));
    }

    private void printMean(String title, List<Result> results, ToDoubleFunction<Result> ratio) {
        DoubleSummaryStatistics logs = results.stream()
                .mapToDouble(ratio)
                .filter(Double::isFinite)
                .map(Math::log)
                .summaryStatistics();
        if (logs.getCount() > 0) {
            out.printf(
                    Locale.ROOT,
                    "Geometric mean of the ratios, %s (%d): %.3f%n",
                    title,
                    logs.getCount(),
                    Math.exp(logs.getAverage()));
        }
    }
}
