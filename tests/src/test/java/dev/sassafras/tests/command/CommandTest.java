package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code sassafras} command, as a user calls it. */
class CommandTest {
    private static final String SQUARES = """
            static void launch(Device device) {
                int[] squares = new int[4];
                device.forEach(4, i -> squares[i] = i * i);
                System.out.println(java.util.Arrays.toString(squares));
            }
            """;

    @TempDir
    Path folder;

    @Test
    void itsVersionIsMavens() {
        assertEquals(
                "sassafras " + System.getProperty("sassafras.test.version") + "\n",
                new Project(folder).sassafras("--version").output());
    }

    @Test
    void installedBesideItsLibraryItListsTheDevicesAndChecksTheMachine() throws IOException {
        Project project = new Project(folder);
        Tools.install(project);
        assertMentions(Tools.installed(project, "devices").output(), "cpu", "jvm");

        Completed doctor = Tools.installed(project, "doctor --jdk " + Project.THIS_JDK);
        assertMentions(doctor.output(), "JDK        " + Runtime.version().feature(), "device     cpu", "driver");
        if (!doctor.out().contains("device     gpu")) {
            assertMentions(doctor.err(), "warning: ", "help: ");
        }
        Completed withoutJdk = Tools.installed(project, "doctor --jdk lib");
        assertEquals(1, withoutJdk.status());
        assertMentions(withoutJdk.err(), "not the home of a current JDK", "JAVA_HOME");
    }

    @Test
    void aWrongCallEndsWithStatus2() {
        Project project = new Project(folder);
        assertEquals(2, project.sassafras("compile").status());
        assertEquals(
                2,
                project.sassafras("compile", CLASSES, "-o", JAR, "--no-such-option")
                        .status());
    }

    @Test
    void aBrokenClassFileIsNamedAndNothingIsWritten() throws IOException {
        Project project = Apps.classes(folder, SQUARES);
        Path file = project.file(CLASSES + "/App.class");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 700));
        Completed compiled = project.tryCompile();
        assertEquals(1, compiled.status(), compiled::toString);
        assertMentions(compiled.err(), "App");
        assertFalse(Files.exists(project.file(JAR)));
    }

    @Test
    void aJarInAFolderWithSpacesCompilesRunsAndGivesEqualBytesTwice() throws IOException {
        Project project = Apps.classes(folder.resolve("my first app"), SQUARES);
        String input = project.file("plain app.jar").toString();
        assertEquals(
                0,
                ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "cf",
                                input,
                                "-C",
                                project.file(CLASSES).toString(),
                                "."));
        for (String output : List.of(JAR, "again.jar")) {
            project.sassafras("compile", input, "-o", output, "--jdk", Project.THIS_JDK.toString())
                    .output();
        }
        assertArrayEquals(Files.readAllBytes(project.file(JAR)), Files.readAllBytes(project.file("again.jar")));
        assertEquals("[0, 1, 4, 9]\n", project.run("cpu", "App").output());
    }

    @Test
    void inspectShowsTheKernelsAndTheirCode() {
        Project project = Apps.classes(folder, SQUARES).compile();
        assertMentions(project.sassafras("inspect", JAR).output(), "App.lambda$launch$0", "App.java:4");
        assertMentions(project.sassafras("inspect", JAR, "--ptx").output(), ".version", ".entry");
        assertMentions(project.sassafras("inspect", JAR, "--llvm").output(), "define", "nvptx64");
        assertMentions(project.sassafras("inspect", JAR, "--ssa").output(), "App.lambda$launch$0");
    }

    @Test
    void thePtxNamesTheSourceLines() {
        String ptx = Apps.classes(folder, SQUARES)
                .compile()
                .sassafras("inspect", JAR, "--ptx")
                .output();
        Matcher file = Pattern.compile("\\.file\\s+(\\d+) \"App.java\"").matcher(ptx);
        assertTrue(file.find() && ptx.contains(".loc\t" + file.group(1) + " 4 "), ptx);
    }

    @Test
    void theReportNamesEachScheduleOrWhatStoodInItsWay() {
        Project project = Apps.classes(folder, """
                static void launch(Device device) {
                    int n = Integer.valueOf(4);
                    float[] a = new float[n * n], c = new float[n * n];
                    device.forEach(n, n, (x, y) -> {
                        for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k] * a[k * n + x];
                    });
                    device.forEach(n, i -> {
                        for (int k = 0; k < n; k++) c[i] += a[i * n + k];
                    });
                    device.forEach(n, i -> {
                        for (int k = 1; k < n; k++) c[i * n + k] += c[i * n + k - 1];
                    });
                }
                """);
        assertMentions(
                project.sassafras("inspect", Project.CLASSES, "--report").output(),
                "schedule for a thread: a tile of",
                "App.java:6: schedule for a block: product in tiles of 128 x 128",
                "App.java:9: schedule for a block: a team for each of",
                "App.java:12: no schedule for a block: a trip may touch an element that another stores");
    }

    @Test
    void theReportNamesTheDataAndWhatRemainsAtEachLine() {
        Project project = Apps.classes(folder, """
                static Object[] boxes = new Object[4];
                static void launch(Device device) {
                    int[] from = new int[4], to = new int[4];
                    device.forEach(4, i -> {
                        to[from[i]] = 1;
                        boxes[i] = new StringBuilder[i];
                    });
                }
                """);
        String report = project.sassafras("inspect", CLASSES, "--report").output();
        assertEquals(
                report,
                project.sassafras("compile", CLASSES, "-o", "reported.jar", "--report")
                        .output());
        assertMentions(
                report,
                "static java.lang.Object[] App.boxes: read, its elements written",
                "int[] capture 1 of lambda$launch$0: read, its elements written",
                "int[] capture 2 of lambda$launch$0: read, its elements read\n",
                "bounds check at App.java:6",
                "1 x new array at App.java:7",
                "registers");
    }
}
