package dev.sassafras.tests.command;

import static dev.sassafras.tests.Texts.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sassafras.tests.Completed;
import dev.sassafras.tests.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code that cannot run on a device is a build error with its call path. */
class DiagnosticsTest {
    @TempDir
    Path folder;

    private String errors(String members) {
        Project project = Apps.classes(folder, members);
        Completed compiled = project.tryCompile();
        assertEquals(1, compiled.status(), compiled::toString);
        assertFalse(compiled.err().contains("panicked"), compiled::err);
        assertFalse(Files.exists(project.file(Project.JAR)));
        return compiled.err();
    }

    @Test
    void aNativeMethodIsReportedWithThePathToIt() {
        String errors = errors("""
                static native int sense();
                static int inner() { return sense(); }
                static int outer() { return inner() + 1; }
                static void launch(Device device) { int[] out = {0}; device.forEach(1, i -> out[i] = outer()); }
                """);
        assertMentions(
                errors, "error", "App.sense", "at App.inner(App.java:3)", "at App.outer(App.java:4)", "(App.java:5)");
        assertTrue(errors.indexOf("at App.inner") < errors.indexOf("at App.outer"), errors);
    }

    @Test
    void everyProblemIsReportedAtOnce() {
        String errors = errors("""
                static boolean probe() { return new java.io.File("curve.txt").exists(); }
                static void spawn() { new Thread().start(); }
                static void signal(Object lock) { synchronized (lock) { lock.notify(); } }
                static void launch(Device device) {
                    device.forEach(1, i -> { if (probe()) spawn(); });
                    device.forEach(java.util.List.of(new Object()), App::signal);
                }
                """);
        assertMentions(errors, "App.probe(App.java:2)", "App.spawn(App.java:3)", "App.signal(App.java:4)", "notify");
    }

    @Test
    void aKernelCannotUseADevice() {
        String errors = errors("""
                static Resident data;
                static void launch(Device device) {
                    device.forEach(1, i -> device.forEach(2, k -> {}));
                    device.forEach(1, i -> data.download());
                }
                """);
        assertMentions(
                errors, "Device.forEach cannot run on a device", "Resident.download cannot run", "only the host");
    }

    @Test
    void aBranchThatNeedsTheHostIsAWarningUnlessTheKernelIsStrict() {
        String members = """
                static void launch(Device device) {
                    System.out.println(device.map(3, i -> i == 1 ? System.getProperty("no.such", "host") : "device"));
                }
                """;
        Project project = Apps.classes(folder.resolve("lenient"), members);
        Completed compiled = project.tryCompile();
        assertEquals(0, compiled.status(), compiled::toString);
        assertMentions(compiled.err(), "warning", "System.getProperty", "(App.java:3)", "the JVM runs");
        assertMentions(errors("@GpuKernel(strict = true) " + members), "error", "System.getProperty");
    }

    @Test
    void codeThatNoKernelReachesIsLeftAlone() {
        Project project = Apps.classes(folder, """
                static native int sense();
                static void launch(Device device) {
                    int[] out = {new java.io.File("curve.txt").exists() ? sense() : 1};
                    device.forEach(1, i -> out[i]++);
                    System.out.println(out[0]);
                }
                """);
        assertEquals("2\n", project.compile().run("cpu", "App").output());
    }
}
