package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' jars hold images of format 1, so every later release must read them and run them. */
class StoredImageTest {
    private static final Path STORED = Path.of("format-1").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void theCommandReadsIt() {
        assertMentions(
                new Project(folder).sassafras("inspect", STORED.toString()).output(), "Stored.java:16", "for a grid");
    }

    @Test
    void theRuntimeRunsIt() throws IOException {
        assumeTrue(Runtime.version().feature() == 17, "it holds code of JDK 17");
        Project project = new Project(folder)
                .source("Stored", Files.readString(STORED.resolve("Stored.java")))
                .javac();
        for (String device : Devices.compiledNames()) {
            assertEquals(
                    """
                    [14, 13, 12, 11]
                    50
                    [Point[x=0, y=14], Point[x=1, y=13]]
                    Index 4 out of bounds for length 4 at line 27
                    """,
                    project.runFrom(List.of(CLASSES, STORED.toString()), device, "Stored")
                            .output());
        }
    }
}
