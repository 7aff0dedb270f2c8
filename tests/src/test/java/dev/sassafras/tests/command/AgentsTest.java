package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Project.JAR;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The programs in {@code agents}, under real tools that rewrite their classes. */
class AgentsTest {
    private static final Path SOURCES = Path.of("agents");
    private static final Path JARS = Path.of("target", "agent-jars").toAbsolutePath();

    @TempDir
    Path folder;

    @BeforeAll
    static void fetchJars() {
        Tools.fetchJars(SOURCES.resolve("pom.xml"), JARS);
    }

    private Project project(String program) throws IOException {
        return new Project(folder).source(program, Files.readString(SOURCES.resolve(program + ".java")));
    }

    /** Agents keep their probes in a field up to Java 10, and in a dynamic constant after. */
    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void coverageAndTheFlightRecorderChangeNothing(int release) throws IOException {
        Project project = project("Covered").javac(release).compile();
        String expected = project.run("jvm", "Covered").output();
        Files.writeString(project.file("intellij"), "intellij.ic\nfalse\nfalse\nfalse\nfalse\nCovered.*\n");
        for (String tool : List.of(
                "-javaagent:" + JARS.resolve("org.jacoco.agent-runtime.jar"),
                "-javaagent:" + JARS.resolve("intellij-coverage-agent.jar") + "=intellij",
                "-XX:StartFlightRecording")) {
            assertMentions(project.run("cpu", tool, "Covered").output(), expected);
        }
        for (String record : List.of("jacoco.exec", "intellij.ic")) {
            assertMentions(Files.readString(project.file(record), StandardCharsets.ISO_8859_1), "Covered$Counter");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void classesThatWereInstrumentedOnDiskRun(int release) throws IOException {
        Project project = project("Covered").javac(release);
        String expected = project.runFrom(List.of(CLASSES), "jvm", "Covered").output();
        String java = Project.THIS_JDK.resolve("bin/java").toString();
        String cli = JARS.resolve("org.jacoco.cli-nodeps.jar").toString();
        project.execute(List.of(java, "-jar", cli, "instrument", CLASSES, "--dest", "probed"))
                .output();
        project.tryCompile("probed", JAR).output();
        project.library(JARS.resolve("org.jacoco.agent-runtime.jar"));
        assertEquals(expected, project.run("cpu", "Covered").output());
        assertMentions(Files.readString(project.file("jacoco.exec"), StandardCharsets.ISO_8859_1), "Covered$Counter");
    }

    @Test
    void coverageChangesNothingAtLaunchAndHidesNoChange() throws IOException {
        String jacoco = "-javaagent:" + JARS.resolve("org.jacoco.agent-runtime.jar");
        Project project = project("Covered").javac().compile();
        String edited = Files.readString(project.file("Covered.java")).replace("k > limit", "k >= limit");
        project.source("Covered", edited).javac();
        assertMentions(
                project.runFrom(List.of(CLASSES, JAR), "cpu", jacoco, "Covered").err(), "Covered has changed");

        List<String> withCompiler =
                List.of(CLASSES, Tools.placeCompiler(project.file("compiler")).toString());
        assertEquals(
                project.runFrom(withCompiler, "jvm", "Covered").output(),
                project.runFrom(withCompiler, "cpu", jacoco, "-Dsassafras.cache=cache", "Covered")
                        .output());
    }

    @Test
    void aMockedClassIsRefusedByNameAndOthersStillRun() throws IOException {
        Project project = project("Mocked");
        for (String jar : List.of("mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis")) {
            project.library(JARS.resolve(jar + ".jar"));
        }
        project.javac().compile();
        String mockito = "-javaagent:" + JARS.resolve("mockito-core.jar");
        String expected = "1\nrefused\nrefused\nrefused\n5\n";
        assertMentions(project.run("jvm", mockito, "Mocked").output(), "1\n42\n43\n");
        assertEquals(expected, project.run("cpu", mockito, "Mocked").output());

        List<String> withCompiler =
                List.of(JAR, Tools.placeCompiler(project.file("compiler")).toString());
        assertEquals(
                expected,
                project.runFrom(withCompiler, "cpu", mockito, "-Dsassafras.cache=cache", "Mocked")
                        .output());
    }
}
