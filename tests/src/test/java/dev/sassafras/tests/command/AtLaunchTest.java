package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that have the compiler on their class path. */
class AtLaunchTest {
    private static final String SQUARES = """
            static class Rule { static int apply(int i) { return %s; } }
            static void launch(Device device) {
                int[] out = new int[4];
                device.forEach(4, i -> out[i] = Rule.apply(i));
                System.out.println(java.util.Arrays.toString(out));
            }
            """;

    /** Holds the compiler as {@code sassafras.jar} does. */
    private static Path compiler;

    @TempDir
    Path folder;

    private Path cache;

    @BeforeAll
    static void placeCompiler(@TempDir Path shared) throws IOException {
        compiler = Tools.placeCompiler(shared);
    }

    @BeforeEach
    void chooseCache() {
        cache = folder.resolve("my cache");
    }

    private Project app(String members) {
        return Apps.classes(folder.resolve("app"), members);
    }

    private Completed run(Project project, String main, String... classPath) {
        List<String> entries = Stream.concat(Stream.of(classPath), Stream.of(compiler.toString()))
                .toList();
        return project.runFrom(entries, "cpu", "-Dsassafras.cache=" + cache, main);
    }

    private String run(Project project) {
        return run(project, "App", CLASSES).output();
    }

    private List<Path> cached(String pattern) throws IOException {
        try (Stream<Path> files = Files.list(cache)) {
            return files.filter(file -> file.getFileName().toString().matches(pattern))
                    .toList();
        }
    }

    /** An entry that is written again is another file. */
    private Object identityOfEntry() throws IOException {
        List<Path> entries = cached(".*\\.kernel");
        assertEquals(1, entries.size(), entries::toString);
        Files.createLink(folder.resolve("held-" + System.nanoTime()), entries.get(0));
        return Files.getAttribute(entries.get(0), "unix:ino");
    }

    @Test
    void aKernelIsCompiledOnceAndAgainWhenItsEntryIsDamagedOrAClassChanges() throws IOException {
        Project project = app(SQUARES.formatted("i * i"));
        assertEquals("[0, 1, 4, 9]\n", run(project));
        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(cache)));
        Object first = identityOfEntry();
        assertEquals("[0, 1, 4, 9]\n", run(project));
        assertEquals(first, identityOfEntry());

        Path entry = cached(".*\\.kernel").get(0);
        byte[] bytes = Files.readAllBytes(entry);
        for (int length : new int[] {9, bytes.length - 1}) {
            Files.write(entry, Arrays.copyOf(bytes, length));
            Files.write(cached("compiler-.*").get(0), new byte[10]);
            assertEquals("[0, 1, 4, 9]\n", run(project));
            assertEquals(bytes.length, Files.size(entry));
        }

        byte[] outdated = bytes.clone();
        outdated[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("SASSAFRS") + 8] = 1;
        Files.write(entry, outdated);
        assertEquals("[0, 1, 4, 9]\n", run(project));
        assertArrayEquals(bytes, Files.readAllBytes(entry));

        Object before = identityOfEntry();
        project.source("App", Apps.source(SQUARES.formatted("-i"))).javac();
        assertEquals("[0, -1, -2, -3]\n", run(project));
        assertNotEquals(before, identityOfEntry());
        assertEquals(List.of(), cached("sassafras-work-.*"));
    }

    @Test
    void aFreshImageIsUsedAndAStaleOneIsMended() {
        Project project = app(SQUARES.formatted("i")).compile();
        assertEquals("[0, 1, 2, 3]\n", run(project, "App", JAR).output());
        assertFalse(Files.exists(cache));
        project.source("App", Apps.source(SQUARES.formatted("2 * i"))).javac();
        assertEquals("[0, 2, 4, 6]\n", run(project, "App", CLASSES, JAR).output());
    }

    @Test
    void unseenTypesAreAddedAndRememberedAndNothingHappensTwice() throws IOException {
        Project project = app("""
                interface Shape { int area(); }
                static Object make(String name) throws Exception { return Class.forName(name).getConstructor().newInstance(); }
                static void launch(Device device) throws Exception {
                    Shape shape = (Shape) make("Plugin");
                    Number number = (Number) make("java.util.concurrent.atomic.AtomicLong");
                    int[] kept = {0};
                    try (Resident resident = device.keep(kept)) {
                        device.forEach(1, i -> {
                            System.out.println("ran");
                            kept[0] += 100;
                            kept[0] += shape.area() + number.intValue();
                        });
                    }
                    System.out.println(kept[0]);
                }
                """)
                .source("Plugin", "public class Plugin implements App.Shape { public int area() { return 7; } }")
                .javac();
        assertEquals("ran\n107\n", run(project));
        Object mended = identityOfEntry();
        assertEquals("ran\n107\n", run(project));
        assertEquals(mended, identityOfEntry());
    }

    @Test
    void aSourceFileRunsWithCombinersAndMixedJobs() {
        Project project = new Project(folder.resolve("app")).source("App", Apps.source("""
                record Add(int[] out) implements Kernel { public void gpuMethod() { out[0] += 1; } }
                static int fold(Device device, Combiner.OfInt combiner) { return device.reduceInt(5, 0, i -> i, combiner); }
                static void launch(Device device) {
                    int[] out = new int[2];
                    device.run(java.util.List.<Kernel>of(new Add(out), () -> out[1] = 5));
                    System.out.println(out[0] + " " + out[1] + " " + fold(device, Integer::sum) + " " + fold(device, Math::max));
                }
                """));
        assertEquals("1 5 10 4\n", run(project, "App.java").output());
    }

    @Test
    void aLoaderNeedsOnlyToGiveItsBytes() {
        Project plugin = Apps.classes(folder.resolve("plugin"), SQUARES.formatted("i + 1"));
        Project host = new Project(folder.resolve("host")).source("Host", """
                import java.io.*;
                public class Host extends ClassLoader {
                    @Override public InputStream getResourceAsStream(String name) {
                        try { return new FileInputStream("%s/" + name); } catch (IOException e) { return null; }
                    }
                    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                        try (InputStream in = getResourceAsStream(name + ".class")) {
                            if (in == null) throw new ClassNotFoundException(name);
                            byte[] bytes = in.readAllBytes();
                            return defineClass(name, bytes, 0, bytes.length);
                        } catch (IOException e) { throw new UncheckedIOException(e); }
                    }
                    public static void main(String[] args) throws Exception {
                        new Host().loadClass("App").getMethod("main", String[].class).invoke(null, (Object) args);
                    }
                }
                """.formatted(plugin.file(CLASSES)));
        assertEquals("[1, 2, 3, 4]\n", run(host.javac(), "Host", CLASSES).output());
    }

    @Test
    void aKernelThatCannotBeCompiledFailsAloneWithItsDiagnostic() {
        assertMentions(
                run(app("""
                static void launch(Device device) {
                    System.out.println(device.map(2, i -> i + 5));
                    device.forEach(1, i -> new java.io.File("a").delete());
                }
                """)),
                "[5, 6]\nrefused: Cannot compile a lambda in App",
                "input or output",
                "(App.java:4)",
                "help:");
    }

    @Test
    void processesShareTheCacheAndKeepItWithinItsLimit() throws IOException {
        Files.createDirectory(cache);
        Path old = cache.resolve("0".repeat(64) + ".kernel");
        Path foreign = cache.resolve("notes");
        for (Path file : List.of(old, foreign)) {
            try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
                sparse.setLength(1L << 30);
            }
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
        String classes = app(SQUARES.formatted("i")).file(CLASSES).toString();
        List<CompletableFuture<Completed>> runs = Stream.of("a", "b", "c")
                .map(name -> new Project(folder.resolve(name)))
                .map(project -> CompletableFuture.supplyAsync(
                        () -> run(project, "App", classes), work -> new Thread(work).start()))
                .toList();
        runs.forEach(run -> assertEquals("[0, 1, 2, 3]\n", run.join().output()));
        assertFalse(Files.exists(old));
        assertTrue(Files.exists(foreign));
        assertEquals(1, cached(".*\\.kernel").size());
    }

    @Test
    void aFolderThatOthersCanWriteToIsNotUsed() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectory(cache), PosixFilePermissions.fromString("rwxrwxrwx"));
        Completed completed = run(app(SQUARES.formatted("i")), "App", CLASSES);
        assertEquals("[0, 1, 2, 3]\n", completed.output());
        assertMentions(completed.err(), "other users can write to", "sassafras.cache");
        assertEquals(List.of(), cached(".*"));
    }

    @Test
    void theFlightRecorderSeesTheCompilationTheLaunchAndItsPhases() {
        assertEquals("""
                [dev.sassafras.Compilation, upload, prepare, upload, kernel, download, dev.sassafras.Launch]
                cpu 1000 true true
                """, run(app("""
                static void launch(Device device) throws Exception {
                    var file = java.nio.file.Path.of("recording.jfr");
                    try (var recording = new jdk.jfr.Recording()) {
                        recording.start();
                        int[] out = new int[1000];
                        device.forEach(1000, i -> out[i] += i);
                        recording.dump(file);
                    }
                    var events = jdk.jfr.consumer.RecordingFile.readAllEvents(file);
                    events.removeIf(event -> !event.hasField("kernel") || !event.getString("kernel").startsWith("App.lambda"));
                    events.sort(java.util.Comparator.comparing(event -> event.getEndTime()));
                    System.out.println(events.stream().map(e -> e.hasField("phase") ? e.getString("phase") : e.getEventType().getName()).toList());
                    var launch = events.get(events.size() - 1);
                    System.out.println(launch.getString("device") + " " + launch.getInt("indices") + " "
                            + (launch.getLong("bytesUploaded") >= 4000) + " " + !launch.getDuration("kernelTime").isZero());
                }
                """)));
    }
}
