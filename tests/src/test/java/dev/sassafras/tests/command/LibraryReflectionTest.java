package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.tests.Devices;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Reflection within a library, whose code its user cannot change. */
class LibraryReflectionTest {
    private static final String SHAPES = """
            public class Shapes {
                public static class Square {
                    final int side;
                    public Square(int area) { side = 12 / area; }
                    public String toString() { return "square " + side; }
                }
                public static class Dot {
                    public Dot(int area) {}
                    public String toString() { return "dot"; }
                }
                static final java.lang.reflect.Constructor<?>[] KINDS = {
                    Square.class.getConstructors()[0], Dot.class.getConstructors()[0]
                };
                public static String describe(int kind, int area) {
                    try {
                        return KINDS[kind].newInstance(area).toString();
                    } catch (ReflectiveOperationException e) {
                        return e.getCause().getMessage();
                    }
                }
                public static int count() { return Dot.class.getMethods().length; }
            }
            """;

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> aFactoryMakesTheClassesThatItNames() {
        Project project = app("Shapes.describe(i % 2, i)").compile();
        return Devices.onEach(device -> assertEquals(
                "[/ by zero, dot, square 6]\n", project.run(device, "App").output()));
    }

    @Test
    void anErrorSaysWhichCallToMove() {
        assertMentions(
                app("Shapes.count()").tryCompile().err(), "getMethods cannot run", "call Shapes.count on the host");
    }

    private Project app(String kernel) {
        Project library =
                new Project(folder.resolve("library")).source("Shapes", SHAPES).javac();
        String launch = "static void launch(Device device) { System.out.println(device.map(3, i -> " + kernel + ")); }";
        return new Project(folder.resolve("app"))
                .library(library.file(Project.CLASSES))
                .source("App", Apps.source(launch))
                .javac();
    }
}
