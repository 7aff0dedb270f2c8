package dev.sassafras.buildsupport;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One call of {@code sassafras compile}.
 *
 * @param classes the folder whose kernels are compiled
 * @param classPath its libraries; entries that can hold no classes are dropped
 * @param jdk the home of the JDK that the program will run on
 * @param output the folder that gets the compiled kernels
 */
public record Compilation(Path classes, List<Path> classPath, Path jdk, Path output) {
    private static final Pattern JAR = Pattern.compile("(?i).*\\.(jar|zip)");
    private static final Pattern RUNTIME_JAR = Pattern.compile("sassafras-runtime-([0-9].*)\\.jar");

    public Compilation {
        classPath = classPath.stream()
                .filter(Compilation::mayHoldClasses)
                .distinct()
                .toList();
    }

    private static boolean mayHoldClasses(Path entry) {
        return Files.isDirectory(entry)
                || Files.exists(entry) && JAR.matcher(entry.toString()).matches();
    }

    List<String> command(Path compiler) {
        List<String> command = new ArrayList<>(List.of(compiler.toString(), "compile", classes.toString()));
        command.addAll(List.of("--output", output.toString(), "--jdk", jdk.toString(), "--diagnostics", "json"));
        // One argument each, since Linux limits the length of an argument far more than their number.
        classPath.forEach(entry -> command.add("--class-path=" + entry));
        return command;
    }

    /** The versions of the runtime that the class path's file names show. */
    List<String> runtimeVersions() {
        return classPath.stream()
                .map(entry -> RUNTIME_JAR.matcher(String.valueOf(entry.getFileName())))
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .toList();
    }
}
