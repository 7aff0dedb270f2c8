package dev.sassafras.tests.command;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The calls of the JDK in {@code survey} give what they give on the JVM. They reach most of what is supported. */
@EnabledIfSystemProperty(named = "sassafras.test.survey", matches = "true")
class SurveyTest {
    private static final Path SOURCES = Path.of("survey");

    @TestFactory
    Stream<DynamicTest> everyCallGivesTheJvmsAnswer() throws IOException {
        Project project = new Project(Path.of("target", "survey"));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(SOURCES, "*.java")) {
            for (Path file : files) {
                project.source(file.getFileName().toString().replace(".java", ""), Files.readString(file));
            }
        }
        project.javac().compile();
        String expected = Files.readString(SOURCES.resolve("Survey.expected"));
        return Devices.onEach(device -> {
            assertEquals(expected, project.run(device, "Survey").output(), device);
        });
    }
}
