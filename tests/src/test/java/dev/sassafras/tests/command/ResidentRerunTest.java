package dev.sassafras.tests.command;

import static dev.sassafras.tests.Project.CLASSES;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A launch on kept data takes effect once, however many tries it needs. These need a JVM of their own. */
class ResidentRerunTest {
    @TempDir
    Path folder;

    private String run(String members) throws IOException {
        Path compiler = folder.resolve("compiler");
        Files.createSymbolicLink(
                Files.createDirectories(compiler.resolve("dev/sassafras/native/linux-x86_64"))
                        .resolve("sassafras"),
                Path.of(System.getProperty("sassafras.test.compiler")).toAbsolutePath());
        return Apps.classes(folder.resolve("app"), members)
                .runFrom(
                        List.of(CLASSES, compiler.toString()),
                        "cpu",
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-Dsassafras.cache=" + folder.resolve("cache"),
                        "App")
                .output();
    }

    @Test
    void aLaunchThatIsCompiledAgainForAnUnseenClassStoresOnce() throws IOException {
        assertEquals("5 1\n", run("""
                static void launch(Device device) throws Exception {
                    // By reflection, so that the compiler cannot foresee it.
                    Object unseen = Class.forName("java.util.concurrent.atomic.AtomicLong").getConstructor().newInstance();
                    Number[] numbers = {0, (Number) unseen};
                    int[] repeated = {0}, first = {0};
                    try (Resident data = device.keep(repeated, first)) {
                        for (int which : new int[] {0, 0, 0, 0, 1}) {
                            device.forEach(1, i -> { repeated[0]++; repeated[0] += numbers[which].intValue(); });
                        }
                        device.forEach(1, i -> { first[0]++; first[0] += numbers[1].shortValue(); });
                    }
                    System.out.println(repeated[0] + " " + first[0]);
                }
                """));
    }

    @Test
    void aLaunchThatRunsOutOfJavaHeapHasChangedNothing() throws IOException {
        assertEquals("failed first: true, ordinary 1, kept 1\n", run("""
                static class Node { int count; Node[] children; }
                static String unlink(Device device, int size, boolean isTight) {
                    Node root = new Node();
                    root.children = new Node[size];
                    java.util.Arrays.setAll(root.children, i -> new Node());
                    int[] ordinary = {0};
                    IndexKernel kernel = i -> { ordinary[0]++; root.count++; root.children = null; };
                    byte[][] ballast = new byte[200][];
                    int held = 0, failures = 0;
                    try (Resident data = device.keep(root)) {
                        try {
                            for (; isTight; held++) ballast[held] = new byte[512 << 10];
                        } catch (OutOfMemoryError full) {
                            ballast[--held] = null;
                        }
                        for (; ; failures++) {
                            try {
                                device.forEach(1, kernel);
                                break;
                            } catch (OutOfMemoryError e) {
                                ballast[--held] = null;
                            }
                        }
                        java.util.Arrays.fill(ballast, null);
                    }
                    return "failed first: " + (failures > 0) + ", ordinary " + ordinary[0] + ", kept " + root.count;
                }
                static void launch(Device device) {
                    unlink(device, 1, false);
                    System.out.println(unlink(device, 30_000, true));
                }
                """));
    }
}
