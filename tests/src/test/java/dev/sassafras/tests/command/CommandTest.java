package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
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
    void installedBesideItsLibraryItListsTheDevices() throws IOException {
        Project project = new Project(folder);
        Path command = Files.createDirectory(project.file("bin")).resolve("sassafras");
        Files.copy(Path.of(System.getProperty("sassafras.test.compiler")), command, StandardCopyOption.COPY_ATTRIBUTES);
        Path runtime = Files.createDirectory(project.file("lib")).resolve("sassafras-runtime.jar");
        Files.createSymbolicLink(runtime, Project.RUNTIME);
        assertMentions(project.execute(List.of(command.toString()), "devices").output(), "cpu", "jvm");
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
}
