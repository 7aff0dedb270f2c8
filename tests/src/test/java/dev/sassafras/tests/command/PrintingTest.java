package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Heaps;
import dev.sassafras.tests.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a kernel prints arrives when the launch ends. */
class PrintingTest {
    @Test
    void linesAreWholeAndInOrderUpToAFailedAssertion(@TempDir Path folder) {
        Project project = Apps.classes(folder, """
                static void launch(Device device) {
                    System.setOut(new java.io.PrintStream(System.out) {});
                    device.forEach(900, i -> {
                        System.out.print(i);
                        System.out.print(':');
                        System.out.println(i % 2 == 0);
                        if (i >= 700) System.err.println("late");
                        if (i == 3) new Error("outer", new Exception("inner")).printStackTrace();
                        assert i < 700 : "too far";
                    });
                }
                """).compile();
        assertPrinted(project.run("cpu", "-ea", "App"));
        assertPrinted(project.run("cpu", "-ea", "-D" + Heaps.STRESS_PROPERTY + "=true", "App"));
    }

    private static void assertPrinted(Completed run) {
        List<String> expected = IntStream.rangeClosed(0, 700)
                .mapToObj(i -> i + ":" + (i % 2 == 0))
                .toList();
        assertEquals(expected, run.out().lines().toList(), run::err);
        assertEquals(1, run.err().lines().filter("late"::equals).count(), run::err);
        assertMentions(run.err(), "java.lang.Error: outer\n", "Caused by: java.lang.Exception: inner\n");
        assertTrue(run.err().contains("java.lang.AssertionError: too far"), run::err);
    }
}
