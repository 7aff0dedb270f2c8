package dev.sassafras.integrations;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the tests of both plugins know of {@code samples/modules}. */
final class Modules {
    static final String SQUARE = "shapes/src/main/java/com/acme/shapes/Square.java";
    static final String SQUARES = "shapes/src/main/java/com/acme/shapes/Squares.java";
    static final String APP_PRINTS = "cpu [1, 4, 9]";
    static final String BOOT_PRINTS = "cpu [-1, -4, -9]";
    static final String SHAPES_PRINTS = "[97, 98]";
    static final String EDITED_APP_PRINTS = "cpu [1, 8, 27]";
    static final int BROKEN_LINE = 8;
    /** A library whose kernels have format 1, and its main class {@code Stored}. */
    static final Path OUTDATED_JAR =
            Path.of("../../tests/format-1/stored.jar").toAbsolutePath().normalize();

    static final String STORED_PRINTS = "[14, 13, 12, 11]";

    private Modules() {}

    /** The application's class files stay the same, but its kernel holds this code. */
    static void editLibrary(Sample sample) throws IOException {
        sample.edit(SQUARE, "side * side", "side * side * side");
    }

    /** Puts an image of format 1 in the place of one that the build has written. */
    static void outdate(Sample sample, String folder) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(OUTDATED_JAR)) {
            Path image = sample.file(folder + "/META-INF/sassafras/com.acme.shapes.Squares.kernels");
            Files.delete(image);
            Files.copy(jar.getPath("META-INF/sassafras/Stored.kernels"), image);
        }
    }

    static void breakKernel(Sample sample) throws IOException {
        sample.edit(SQUARES, "new Square(i + 1)", "new Square(new java.io.File(\"side\").exists() ? 1 : 0)");
    }
}
