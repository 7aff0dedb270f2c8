package dev.sassafras.tests.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The programs in {@code libraries}, which use unchanged jars or other languages, print the same on every device. */
class LibrariesTest {
    private static final Path SOURCES = Path.of("libraries").toAbsolutePath();
    private static final Path JARS = Path.of("target", "library-jars").toAbsolutePath();

    @BeforeAll
    static void fetchJars() {
        Tools.fetchJars(SOURCES.resolve("pom.xml"), JARS);
    }

    @ParameterizedTest
    @CsvSource({"CommonsMath, commons-math3", "Geometries, jts-core", "Codecs, commons-codec"})
    void aLibraryRunsUnchanged(String program, String library) throws IOException {
        Project project =
                project(program, library).source(program, Files.readString(SOURCES.resolve(program + ".java")));
        assertSameOnEveryDevice(project.javac(), program);
    }

    @Test
    void kernelsInKotlin() {
        Project project = project("InKotlin", "kotlin-stdlib");
        compileWith(project, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "InKotlin.kt");
        assertSameOnEveryDevice(project, "InKotlin");
    }

    @Test
    void kernelsInScala() throws IOException {
        Project project = project("InScala", "scala-library");
        Files.createDirectory(project.file(Project.CLASSES));
        compileWith(project, "scala.tools.nsc.Main", "-nobootcp", "InScala.scala");
        assertSameOnEveryDevice(project, "InScala");
    }

    private static Project project(String program, String library) {
        return new Project(Path.of("target", "cases", program)).library(JARS.resolve(library + ".jar"));
    }

    private static void compileWith(Project project, String compiler, String option, String source) {
        String java = Project.THIS_JDK.resolve("bin/java").toString();
        project.execute(
                        List.of(java, "-XX:TieredStopAtLevel=1", "-cp", JARS + "/*", compiler, option),
                        "-classpath",
                        project.libraries(),
                        "-d",
                        Project.CLASSES,
                        SOURCES.resolve(source).toString())
                .output();
    }

    private static void assertSameOnEveryDevice(Project project, String program) {
        String expected = project.compile().run("jvm", program).output();
        assertFalse(expected.isBlank());
        for (String device : Devices.names()) {
            assertEquals(expected, project.run(device, program).output(), program + " on " + device);
        }
    }
}
