package dev.sassafras.integrations;

import java.io.IOException;

/** What the tests of both plugins know of {@code samples/modules}. */
final class Modules {
    static final String SQUARE = "shapes/src/main/java/com/acme/shapes/Square.java";
    static final String SQUARES = "shapes/src/main/java/com/acme/shapes/Squares.java";
    static final String APP_PRINTS = "cpu [1, 4, 9]";
    static final String BOOT_PRINTS = "cpu [-1, -4, -9]";
    static final String SHAPES_PRINTS = "[97, 98]";
    static final String EDITED_APP_PRINTS = "cpu [1, 8, 27]";
    static final int BROKEN_LINE = 8;

    private Modules() {}

    /** The application's class files stay the same, but its kernel holds this code. */
    static void editLibrary(Sample sample) throws IOException {
        sample.edit(SQUARE, "side * side", "side * side * side");
    }

    static void breakKernel(Sample sample) throws IOException {
        sample.edit(SQUARES, "new Square(i + 1)", "new Square(new java.io.File(\"side\").exists() ? 1 : 0)");
    }
}
