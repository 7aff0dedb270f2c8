package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The programs in {@code libraries}, which use unchanged jars or other languages, print the same on every device. */
class LibrariesTest {
    private static final Path SOURCES = Path.of("libraries").toAbsolutePath();
    private static final Path JARS = Path.of("target", "library-jars").toAbsolutePath();

    @BeforeAll
    static void fetchJars() {
        Tools.fetchJars(SOURCES.resolve("pom.xml"), JARS);
    }

    @TestFactory
    Stream<DynamicTest> commonsMathRunsUnchanged() throws IOException {
        return runsUnchanged("CommonsMath", "commons-math3");
    }

    @TestFactory
    Stream<DynamicTest> jtsRunsUnchanged() throws IOException {
        return runsUnchanged("Geometries", "jts-core");
    }

    @TestFactory
    Stream<DynamicTest> commonsCodecRunsUnchanged() throws IOException {
        return runsUnchanged("Codecs", "commons-codec");
    }

    @TestFactory
    Stream<DynamicTest> guavasCollectionsRunUnchanged() throws IOException {
        return runsUnchanged("Immutables", "guava");
    }

    @TestFactory
    Stream<DynamicTest> anIndexThatLogsDoesSoOnce() throws IOException {
        Project project = project("Logging", "slf4j-api")
                .library(JARS.resolve("logback-classic.jar"))
                .library(JARS.resolve("logback-core.jar"))
                .source("Logging", Files.readString(SOURCES.resolve("Logging.java")))
                .javac()
                .compile();
        return Devices.onEach(device -> {
            String output =
                    project.run(device, "-Dsassafras.strict=false", "Logging").output();
            assertEquals(2, output.lines().count(), output);
            assertMentions(output, "odd row 3", "[0.0, 1.5, 3.0, 4.5, 6.0, 7.5]");
        });
    }

    private static Stream<DynamicTest> runsUnchanged(String program, String library) throws IOException {
        Project project =
                project(program, library).source(program, Files.readString(SOURCES.resolve(program + ".java")));
        return sameOnEveryDevice(project.javac(), program);
    }

    @TestFactory
    Stream<DynamicTest> kernelsInKotlin() {
        Project project = project("InKotlin", "kotlin-stdlib");
        compileWith(project, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "InKotlin.kt");
        return sameOnEveryDevice(project, "InKotlin");
    }

    @TestFactory
    Stream<DynamicTest> kernelsInScala() throws IOException {
        Project project = project("InScala", "scala-library");
        Files.createDirectory(project.file(Project.CLASSES));
        compileWith(project, "scala.tools.nsc.Main", "-nobootcp", "InScala.scala");
        return sameOnEveryDevice(project, "InScala");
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

    private static Stream<DynamicTest> sameOnEveryDevice(Project project, String program) {
        String expected = project.compile().run("jvm", program).output();
        assertFalse(expected.isBlank());
        return Devices.onEach(device -> {
            assertEquals(expected, project.run(device, program).output(), program + " on " + device);
        });
    }
}
