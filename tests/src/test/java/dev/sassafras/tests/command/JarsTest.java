package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jars as users have them compile and run, and bad ones are refused with nothing lost. */
class JarsTest {
    private static final String RULE = "class Rule { static int apply(int i) { return %d * i; } }";
    private static final String LAUNCH = """
            static void launch(Device device) {
                System.out.println(device.map(3, i -> Rule.apply(i)));
            }
            """;

    @TempDir
    Path folder;

    private Project app() {
        return new Project(folder.resolve("app"))
                .source("App", Apps.source(LAUNCH))
                .source("Rule", RULE.formatted(1))
                .javac();
    }

    @Test
    void aSignedMultiReleaseModuleStaysAllThreeAndRunsItsNewestClasses() throws IOException {
        Project project = app();
        new Project(project.file("newer")).source("Rule", RULE.formatted(17)).javac();
        new Project(project.file("module"))
                .source("module-info", "module app {}")
                .javac();
        Tools.jdk(project, "jar", "--create --file " + JAR + " -C classes . --release 17 -C newer/classes .");
        try (var jar = FileSystems.newFileSystem(project.file(JAR))) {
            Files.copy(project.file("module/classes/module-info.class"), jar.getPath("module-info.class"));
        }
        String keys = "-keystore keys -storepass testing ";
        Tools.jdk(project, "keytool", keys + "-genkeypair -keyalg EC -alias test -dname CN=test");
        Tools.jdk(project, "jarsigner", keys + JAR + " test");
        Path signed = Files.copy(project.file(JAR), project.file("signed.jar"));

        project.sassafras("compile", JAR, "-o", JAR, "--jdk", Project.THIS_JDK.toString())
                .output();
        assertEquals("[0, 17, 34]\n", project.run("cpu", "App").output());
        assertMentions(Tools.jdk(project, "jarsigner", "-verify " + JAR), "jar verified");
        try (ZipFile before = new ZipFile(signed.toFile());
                ZipFile after = new ZipFile(project.file(JAR).toFile())) {
            assertEquals(before.size() + 1, after.size());
            for (ZipEntry entry : before.stream().toList()) {
                ZipEntry copy = after.getEntry(entry.getName());
                assertEquals(entry.getTime(), copy.getTime());
                assertArrayEquals(
                        before.getInputStream(entry).readAllBytes(),
                        after.getInputStream(copy).readAllBytes());
            }
        }
    }

    @Test
    void classesFromEcjWithNoDebugInformationAndAMissingOptionalDependencyRun() throws IOException {
        Project project = new Project(folder).source("App", Apps.source("""
                sealed interface Shape { int area(); }
                record Square(int side) implements Shape { public int area() { return side * side; } }
                enum Size { SMALL, LARGE }
                static class Optional {}
                static class Adapter extends Optional { Object make() { return new Optional(); } }
                static String describe(int i) {
                    try {
                        Shape shape = new Square(6 / i);
                        return switch (Size.values()[i % 2]) { case SMALL -> "small " + shape; case LARGE -> "large " + shape.area(); };
                    } catch (ArithmeticException e) {
                        return e.getMessage();
                    }
                }
                static void launch(Device device) { System.out.println(device.map(3, App::describe)); }
                """));
        Tools.ecj(project, "-17 -g:none App.java");
        Files.delete(project.file("classes/App$Optional.class"));
        assertEquals(
                "[/ by zero, large 36, small Square[side=3]]\n",
                project.compile().run("cpu", "App").output());
    }

    @Test
    void aClassThatCannotBeLinkedDoesNoHarmOnAPathThatIsNotTaken() throws IOException {
        Project project = new Project(folder).source("App", Apps.source("""
                static class OptionalFault extends RuntimeException {}
                static class Adapter {
                    int base;
                    int adapt(int i) { return base + i; }
                    int unused(Runnable work) { try { work.run(); return 0; } catch (OptionalFault e) { return 1; } }
                }
                static void launch(Device device) {
                    int[] signs = {1, 1, 1};
                    Object[] made = new Object[3];
                    System.out.println(device.map(3, i -> signs[i] < 0 ? ((Adapter) (made[i] = new Adapter())).adapt(i) : i));
                }
                """));
        project.javac();
        Files.delete(project.file("classes/App$OptionalFault.class"));
        assertEquals("[0, 1, 2]\n", project.compile().run("cpu", "App").output());
    }

    @Test
    void eachKindOfBadInputGivesOneMessageAndLeavesTheOutputAlone() throws IOException {
        Project project = app().compile();
        byte[] jar = Files.readAllBytes(project.file(JAR));
        Path rule = project.file("classes/Rule.class");
        byte[] good = Files.readAllBytes(rule);

        Files.write(project.file("cut.jar"), Arrays.copyOf(jar, jar.length / 2));
        assertRefused(project, compile("cut.jar"), "cut.jar: not a valid jar");

        byte[] flipped = jar.clone();
        flipped[200] ^= 1;
        Files.write(project.file("flipped.jar"), flipped);
        assertRefused(project, compile("flipped.jar"), "flipped.jar!/App.class: ");

        try (ZipOutputStream huge = new ZipOutputStream(Files.newOutputStream(project.file("huge.jar")))) {
            huge.putNextEntry(new ZipEntry("Huge.class"));
            huge.write(new byte[65 << 20]);
        }
        assertRefused(project, compile("huge.jar"), "huge.jar!/Huge.class: ", "limit of 64 MiB");

        // A limit on a file's size fails a write as a full disk does.
        assertRefused(project, "trap '' XFSZ; ulimit -f 1; " + compile(CLASSES), JAR + ": File too large");

        byte[] future = good.clone();
        future[7] = 99;
        Files.write(rule, future);
        assertRefused(project, compile(CLASSES), "Rule.class: ", "Java 55");

        Files.delete(rule);
        assertRefused(project, compile(CLASSES), "Rule", "(App.java:3)", "--class-path");
    }

    @Test
    void aDamagedImageIsRefusedByNameAtLaunch() throws IOException {
        Project project = app();
        project.sassafras("compile", CLASSES, "-o", CLASSES, "--jdk", Project.THIS_JDK.toString())
                .output();
        Path image = project.file("classes/META-INF/sassafras/App.kernels");
        Files.write(image, Arrays.copyOf(Files.readAllBytes(image), 1000));
        assertMentions(project.runFrom(List.of(CLASSES), "cpu", "App").output(), "refused", "App.kernels", "truncated");
    }

    private static String compile(String input) {
        return "\"$0\" compile " + input + " -o " + JAR;
    }

    private static void assertRefused(Project project, String script, String... words) throws IOException {
        byte[] output = Files.readAllBytes(project.file(JAR));
        List<Path> files = filesOf(project);
        Completed refused = project.execute(List.of("sh", "-c", script), System.getProperty("sassafras.test.compiler"));
        assertEquals(1, refused.status(), refused::toString);
        assertEquals(
                1,
                refused.err().lines().filter(line -> line.startsWith("error")).count(),
                refused::toString);
        assertMentions(refused.err(), words);
        assertArrayEquals(output, Files.readAllBytes(project.file(JAR)));
        assertEquals(files, filesOf(project));
    }

    private static List<Path> filesOf(Project project) throws IOException {
        try (Stream<Path> files = Files.walk(project.file("."))) {
            return files.sorted().toList();
        }
    }
}
