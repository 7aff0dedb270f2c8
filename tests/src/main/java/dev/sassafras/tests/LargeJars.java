package dev.sassafras.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Times {@code sassafras compile} on jars that have one kernel among many unrelated classes. */
public final class LargeJars {
    private static final int RUNS = 5;
    private static final String FIRST = "Unrelated000000";
    private static final String APP = """
            class App {
                void run(dev.sassafras.Device device, int[] values) { device.forEach(9, i -> values[i] = i * i); }
            }
            """;
    private static final String UNRELATED = """
            import java.util.*;
            class Unrelated000000 implements Comparable<Unrelated000000> {
                final Map<String, List<Integer>> scores = new TreeMap<>();
                void add(String name, int score) { scores.computeIfAbsent(name, key -> new ArrayList<>()).add(score); }
                int total() { return scores.values().stream().flatMap(List::stream).mapToInt(score -> score).sum(); }
                public int compareTo(Unrelated000000 other) { return Integer.compare(total(), other.total()); }
                public String toString() { return "scores " + scores + " of " + total(); }
            }
            """;

    private LargeJars() {}

    public static void main(String[] arguments) throws IOException {
        Project project = new Project(Path.of("build", "large-jars"))
                .source("App", APP)
                .source(FIRST, UNRELATED)
                .javac();
        for (int classes : new int[] {0, 20_000, 200_000}) {
            pack(project, classes);
            double[] seconds = new double[RUNS];
            for (int run = 0; run < RUNS; run++) {
                long start = System.nanoTime();
                project.sassafras("compile", classes + ".jar", "-o", Project.JAR)
                        .output();
                seconds[run] = (System.nanoTime() - start) / 1e9;
            }
            Arrays.sort(seconds);
            long mebibytes = Files.size(project.file(Project.JAR)) >> 20;
            System.out.printf("%,d unrelated classes, %d MiB: %.2f s%n", classes, mebibytes, seconds[RUNS / 2]);
        }
    }

    private static void pack(Project project, int classes) throws IOException {
        String first = Files.readString(project.file("classes/" + FIRST + ".class"), ISO_8859_1);
        try (ZipOutputStream jar =
                new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(project.file(classes + ".jar"))))) {
            jar.putNextEntry(new ZipEntry("App.class"));
            Files.copy(project.file("classes/App.class"), jar);
            for (int i = 0; i < classes; i++) {
                String name = "Unrelated%06d".formatted(i);
                jar.putNextEntry(new ZipEntry(name + ".class"));
                jar.write(first.replace(FIRST, name).getBytes(ISO_8859_1));
            }
        }
    }
}
