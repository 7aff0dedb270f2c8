package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Users' jars hold images of format 1. Their code never runs again, and every later release must compile them anew. */
class StoredImageTest {
    private static final String OLD = "old.jar";
    private static final String PRINTS = """
            [14, 13, 12, 11]
            50
            [Point[x=0, y=14], Point[x=1, y=13]]
            Index 4 out of bounds for length 4 at line 27
            """;

    @TempDir
    Path folder;

    private Project project;

    @BeforeEach
    void copyJar() throws IOException {
        project = new Project(folder);
        Files.copy(Path.of("format-1", "stored.jar"), project.file(OLD));
    }

    @Test
    void theRuntimeAloneRefusesItAndSaysWhatToDo() {
        Completed refused = project.runFrom(List.of(OLD), "cpu", "Stored");
        assertNotEquals(0, refused.status());
        assertEquals("", refused.out());
        assertMentions(refused.err(), "Stored.kernels", "format version 1", "sassafras compile", "sassafras.jar");
        assertEquals(PRINTS, project.runFrom(List.of(OLD), "jvm", "Stored").output());
    }

    @Test
    void inspectAndDoctorSayWhatItIs() throws IOException {
        Completed inspect = project.sassafras("inspect", OLD);
        assertMentions(inspect.output(), "Stored.java:16", "for a grid", "format 1");
        assertMentions(inspect.err(), "warning: ", "sassafras compile");

        Tools.install(project);
        Completed doctor = Tools.installed(project, "doctor " + OLD + " --jdk " + Project.THIS_JDK);
        assertMentions(doctor.output(), "format 1 in " + OLD);
        assertMentions(doctor.err(), "sassafras compile");
    }

    @TestFactory
    Stream<DynamicTest> theCommandCompilesItInPlace() {
        project.sassafras("compile", OLD, "-o", OLD, "--jdk", Project.THIS_JDK.toString())
                .output();
        assertFalse(project.sassafras("inspect", OLD).output().contains("format 1"));
        return Devices.onEachCompiled(device -> {
            assertEquals(PRINTS, project.runFrom(List.of(OLD), device, "Stored").output());
        });
    }

    @Test
    void aProgramGetsNewImagesForItsLibrary() {
        project.library(project.file(OLD))
                .source("App", "class App { public static void main(String[] args) { Stored.main(args); } }")
                .javac()
                .compile();
        assertEquals(PRINTS, project.runFrom(List.of(OLD, JAR), "cpu", "App").output());
    }

    @Test
    void soDoesASpringBootJar() throws IOException {
        Files.copy(
                project.file(OLD),
                Files.createDirectories(project.file("boot/BOOT-INF/lib")).resolve(OLD));
        project.source("App", "class App {}").javac();
        Files.move(project.file(CLASSES), project.file("boot/BOOT-INF/classes"));
        Tools.jdk(project, "jar", "--create --no-compress --file " + JAR + " -C boot .");
        project.sassafras("compile", JAR, "-o", JAR, "--jdk", Project.THIS_JDK.toString())
                .output();
        assertEquals(PRINTS, project.runFrom(List.of(OLD, JAR), "cpu", "Stored").output());
    }

    @Test
    void itIsCompiledAtLaunch() throws IOException {
        List<String> classPath =
                List.of(OLD, Tools.placeCompiler(project.file("compiler")).toString());
        assertEquals(
                PRINTS,
                project.runFrom(classPath, "cpu", "-Dsassafras.cache=cache", "Stored")
                        .output());
    }
}
