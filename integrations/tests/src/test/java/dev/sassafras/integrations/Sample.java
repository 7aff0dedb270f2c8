package dev.sassafras.integrations;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A copy of a project in {@code samples}, and the commands that are run in it. */
final class Sample {
    static final Path THIS_JDK = Path.of(System.getProperty("java.home"));
    static final String NEWER_JDK = System.getProperty("sassafras.test.newerJdk", "");
    static final String SHORT_RUN = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private static final int MINUTES_ALLOWED = 10;

    private final Path folder;

    /** The copy lies below {@code target}, where it stays for whoever must look into a failure. */
    Sample(String name, String copy) throws IOException {
        folder = Path.of("target", copy).toAbsolutePath();
        delete(folder);
        Files.createDirectories(folder.getParent());
        Path original = Path.of("samples", name);
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(original.relativize(file)));
            }
        }
    }

    static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    void edit(String name, String from, String to) throws IOException {
        String text = Files.readString(file(name));
        assertTrue(text.contains(from), from);
        Files.writeString(file(name), text.replace(from, to));
    }

    Output maven(String... arguments) throws Exception {
        return run(
                List.of(
                        "env",
                        "MAVEN_OPTS=" + SHORT_RUN,
                        "mvn",
                        "--batch-mode",
                        "--no-transfer-progress",
                        "-Dmaven.repo.local=" + LocalRepository.FOLDER,
                        "-Dsassafras.version=" + LocalRepository.VERSION),
                arguments);
    }

    Output java(String... arguments) throws Exception {
        return java(THIS_JDK, arguments);
    }

    Output java(Path jdk, String... arguments) throws Exception {
        return run(List.of(jdk.resolve("bin/java").toString(), "-Dsassafras.device=cpu"), arguments);
    }

    /** Runs the library's own main class from the module path. */
    Output shapes(Path jdk, String jar) throws Exception {
        String modules = jar + ":" + LocalRepository.file("sassafras-runtime", ".jar");
        return java(jdk, "--module-path", modules, "--module", "com.acme.shapes/com.acme.shapes.Squares");
    }

    Output run(List<String> command, String... arguments) throws Exception {
        Process process = start("last.log", command, arguments);
        try {
            process.waitFor(MINUTES_ALLOWED, TimeUnit.MINUTES);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new Output(process.waitFor(), read("last.log"));
    }

    Process start(String log, List<String> command, String... arguments) throws IOException {
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().remove("SASSAFRAS_DEVICE");
        return builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(file(log).toFile())
                .start();
    }

    String read(String name) throws IOException {
        return new String(Files.readAllBytes(file(name)), StandardCharsets.UTF_8);
    }

    /** Both streams of a process that has ended. */
    record Output(int status, String text) {
        Output succeeds(String... mentioning) {
            assertEquals(0, status, text);
            return mentions(mentioning);
        }

        Output fails(String... mentioning) {
            assertNotEquals(0, status, text);
            return mentions(mentioning);
        }

        Output mentionsTimes(int times, String piece) {
            assertEquals(
                    times, text.lines().filter(line -> line.contains(piece)).count(), () -> piece + " in:\n" + text);
            return this;
        }

        private Output mentions(String... pieces) {
            for (String piece : pieces) {
                assertTrue(text.contains(piece), () -> "\"" + piece + "\" is missing from:\n" + text);
            }
            return this;
        }
    }
}
